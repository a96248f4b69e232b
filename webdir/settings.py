"""Settings of this Scrapy project. Those that the crawl needs wherever it runs are in `crawl/defaults.py`."""

BOT_NAME = "webdir"
SPIDER_MODULES = ["webdir.spiders"]
COMMANDS_MODULE = "webdir.crawl.commands"
FEED_EXPORT_ENCODING = "utf-8"
