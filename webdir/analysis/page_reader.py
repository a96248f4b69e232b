"""What pages say, read again from the store for the few that a build quotes."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from webdir.analysis.summary import PageSummary, SiteSummary
from webdir.page import Page
from webdir.page.content import Content
from webdir.store.database import Store


class PageReader:
    """Keeps each store open from its first use to the end of the `with` block."""

    def __init__(self) -> None:
        self._opened = ExitStack()
        self._stores: dict[Path, Store] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stores.clear()
        self._opened.close()

    def read(self, site: SiteSummary, pages: Iterable[PageSummary]) -> dict[PageSummary, Page]:
        """The stored pages, without their links."""
        wanted = list(pages)
        if not wanted or site.store is None:
            return {}
        stored = self._store(site.store).pages_without_links([page.stored_id for page in wanted])
        return dict(zip(wanted, stored, strict=True))

    def content(self, site: SiteSummary, page: PageSummary) -> Content | None:
        """All that the page says and allows to be quoted. None where only its `text` was stored, as in format 1."""
        return self._store(site.store).content(page.stored_id) if site.store else None

    def _store(self, path: Path) -> Store:
        if path not in self._stores:
            self._stores[path] = self._opened.enter_context(Store(path))
        return self._stores[path]
