<?xml version="1.0" encoding="UTF-8"?>
{% set whole, item = ("sitemapindex", "sitemap") if is_index else ("urlset", "url") %}
<{{ whole }} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for path in paths %}
<{{ item }}><loc>{{ base_url }}{{ path }}</loc></{{ item }}>
{% endfor %}
</{{ whole }}>
