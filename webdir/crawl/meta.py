"""The key of `Request.meta` under its earlier name."""

from webdir.crawl.requests import KEY

ERRAND = KEY
