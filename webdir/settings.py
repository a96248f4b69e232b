"""Settings of this Scrapy project. Those that the crawl needs wherever it runs are in `crawl/defaults.py`."""

BOT_NAME = "webdir"
SPIDER_MODULES = ["webdir.spiders"]
COMMANDS_MODULE = "webdir.crawl.commands"
FEED_EXPORT_ENCODING = "utf-8"
# Scrapy's usual resolver knows no IPv6. This belongs to the process, so the spider cannot bring it along.
TWISTED_DNS_RESOLVER = "scrapy.resolver.CachingHostnameResolver"
