"""speed_spiders.py SPIDER URLS COUNT: run a spider from the URLs in the file URLS, and write its pages to COUNT.

The baselines run on Scrapy's default settings, but for the log and the consoles. `directory` is webdir's own spider
with all its pipelines, as `webdir crawl` runs it, less the close hook that builds the directory.
"""

import sys
from functools import lru_cache
from pathlib import Path
from urllib.parse import urljoin

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


def place(url):
    return url.partition("://")[2].removeprefix("www.")


def folders(urls):
    return tuple(place(url).rpartition("/")[0] + "/" for url in urls)


class Stock(CrawlSpider):
    """What Scrapy's tutorial leads to: one rule that follows every link within the sites."""

    name = "stock"
    rules = (Rule(LinkExtractor(), process_links="within_sites"),)

    def within_sites(self, links):
        sites = folders(self.start_urls)
        return [link for link in links if place(link.url).startswith(sites)]


class Lean(Spider):
    """The least that follows the same links: a walk of the tree, a cached join, and no Request for a known URL."""

    name = "lean"
    join = staticmethod(lru_cache(maxsize=1 << 16)(urljoin))

    def __init__(self, **arguments):
        super().__init__(**arguments)
        self.seen, self.sites = set(self.start_urls), folders(self.start_urls)

    def parse(self, response):
        if isinstance(response, HtmlResponse):
            folder = response.url.rpartition("/")[0] + "/"
            for anchor in response.selector.root.iter("a"):
                href = anchor.get("href", "").partition("#")[0].strip()
                if href and (url := self.join(folder, href)) not in self.seen:
                    self.seen.add(url)
                    if url.startswith("http") and place(url).startswith(self.sites):
                        yield Request(url)


def directory_spider(urls, folder):
    from webdir.spiders.directory import DirectorySpider

    from webdir.crawl.extensions.close import CloseHook
    from webdir.helpers.process import tune_process

    tune_process()
    settings = {"WEBDIR_SITES": urls, "WEBDIR_STORE": folder / "crawl.sqlite", "WEBDIR_OUTPUT": folder / "site"}
    settings |= {"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": False, "EXTENSIONS": {CloseHook: None}}
    return DirectorySpider, settings


if __name__ == "__main__":
    name, urls, count = sys.argv[1], sys.argv[2], Path(sys.argv[3])
    baselines = {spider.name: (spider, {}) for spider in (Stock, Lean)}
    spider, settings = baselines.get(name) or directory_spider(urls, count.parent)
    quiet = {"LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
    process = CrawlerProcess(quiet | settings)
    crawler = process.create_crawler(spider)
    process.crawl(crawler, start_urls=Path(urls).read_text(encoding="utf-8").split())
    process.start()
    count.write_text(str(crawler.stats.get_value("downloader/response_status_count/200", 0)))
