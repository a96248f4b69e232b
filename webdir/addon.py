"""`ADDONS = {"webdir.Addon": 500}` in another Scrapy project."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # this module is loaded with the package, most of which needs no Scrapy
    from scrapy.settings import BaseSettings

_SPIDERS = "webdir.spiders"


class Addon:
    """Adds the `directory` spider, which brings its own settings. Others change only if they set `WEBDIR_FEED`."""

    @classmethod
    def update_pre_crawler_settings(cls, settings: "BaseSettings") -> None:
        if _SPIDERS not in (modules := settings.getlist("SPIDER_MODULES")):
            # First, since of two spiders with one name the later wins.
            settings.set("SPIDER_MODULES", [_SPIDERS, *modules], settings.getpriority("SPIDER_MODULES") or 0)

    def update_settings(self, settings: "BaseSettings") -> None:
        if settings.get("WEBDIR_FEED"):
            from webdir.crawl.extensions.feed import FeedListener

            settings.setdefault_in_component_priority_dict("EXTENSIONS", FeedListener, 500)
