"""Tags items with what their URLs say of them."""

import logging
import os
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Self

from itemadapter import ItemAdapter, is_item
from scrapy.crawler import Crawler

from webdir.categories import RuleBase
from webdir.categories.siblings import borrowed_types
from webdir.page import Page

logger = logging.getLogger(__name__)

CACHED_LINKS = 16_384


class CategoryPipeline:
    """Categorises a `Page` and its links, or any other item that has a URL. It fetches nothing.

    Settings: `WEBDIR_RULES`, `WEBDIR_URL_FIELD` and `WEBDIR_CATEGORIES_FIELD`.
    """

    def __init__(
        self, rule_files: Iterable[str] = (), url_field: str = "url", categories_field: str = "categories"
    ) -> None:
        self._rulebase = rulebase = RuleBase.load(rule_files)
        self._tags_of = lru_cache(CACHED_LINKS)(lambda url: rulebase.categorize(url).as_dict())
        self._url_field = url_field
        self._categories_field = categories_field
        self._warned: set[str] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        settings = crawler.settings
        rules = settings.get("WEBDIR_RULES")
        return cls(
            [os.fspath(rules)] if isinstance(rules, os.PathLike) else settings.getlist("WEBDIR_RULES"),
            settings.get("WEBDIR_URL_FIELD", "url"),
            settings.get("WEBDIR_CATEGORIES_FIELD", "categories"),
        )

    def process_item(self, item: Any) -> Any:
        if isinstance(item, Page):
            self._tag_page(item)
        elif is_item(item):
            self._tag_item(ItemAdapter(item))
        else:
            self._warn_once(item, "is not a kind of item that itemadapter knows")
        return item

    def _tag_page(self, page: Page) -> None:
        categories = self._rulebase.categorize(page.url, title=page.title, snippet=page.description, size=page.size)
        page.categories = categories.as_dict()
        tags = [self._tags_of(link.url.partition("#")[0]).copy() for link in page.links]
        for position, category in borrowed_types(page.links, [tag["bibliographic"] for tag in tags]).items():
            tags[position]["bibliographic"] = category
        for link, tag in zip(page.links, tags, strict=True):
            link.categories = tag

    def _tag_item(self, adapter: ItemAdapter) -> None:
        url = _text(adapter.get(self._url_field))
        if not url:
            self._warn_once(adapter.item, f"has no URL in {self._url_field!r} (see WEBDIR_URL_FIELD)")
        elif adapter.get(self._categories_field):
            # A shop's items may well have categories of their own.
            self._warn_once(adapter.item, f"already has {self._categories_field!r} (see WEBDIR_CATEGORIES_FIELD)")
        else:
            categories = self._rulebase.categorize(url, title=_text(adapter.get("title")))
            try:
                adapter[self._categories_field] = categories.as_dict()
            except (KeyError, AttributeError, TypeError, ValueError):  # No such field, a frozen item, or a validator.
                self._warn_once(adapter.item, f"cannot take {self._categories_field!r} (see WEBDIR_CATEGORIES_FIELD)")

    def _warn_once(self, item: object, problem: str) -> None:
        message = f"{type(item).__name__} {problem}"
        if message not in self._warned:
            self._warned.add(message)
            logger.warning("%s, so such items pass without categories", message)


def _text(value: object) -> str:
    """A field as text. An item loader leaves a list of one value, and pydantic a URL object."""
    if isinstance(value, list | tuple):
        value = value[0] if value else None
    return "" if value is None else str(value)
