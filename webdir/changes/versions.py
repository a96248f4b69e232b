"""A page as one run stored it, and how much of it may still be quoted."""

from dataclasses import dataclass
from functools import cached_property

from webdir.changes.snapshot import Snapshot, reading_of
from webdir.extract.document import MAX_TEXT_LENGTH
from webdir.page import Page
from webdir.page.content import Content, Line, Passage
from webdir.store.database import Store
from webdir.store.records import StoredRun


@dataclass(eq=False)
class Version:
    run: StoredRun
    store: Store
    url: str
    stored_id: int

    @classmethod
    def of(cls, snapshot: Snapshot, url: str) -> "Version":
        return cls(snapshot.run, snapshot.store, url, snapshot.pages[url])

    def is_same_as(self, other: "Version") -> bool:
        return self.store is other.store and self.stored_id == other.stored_id

    def is_read_like(self, other: "Version") -> bool:
        return self.run.extractor == other.run.extractor and (self.content is None) == (other.content is None)

    @cached_property
    def page(self) -> Page:
        return self.store.pages_without_links([self.stored_id])[0]

    @cached_property
    def content(self) -> Content | None:
        return self.store.content(self.stored_id)

    @property
    def is_blank(self) -> bool:
        """A server or a script that fails may give a page with nothing on it."""
        return not self.page.text and not self.page.noindex

    @property
    def withheld(self) -> int:
        return self.content.withheld if self.content else 0


def comparable(old: Version, new: Version, latest: Version) -> tuple[Content, Content] | None:
    """What both versions say, as far as each of them and the latest allow it to be quoted. None if nothing."""
    pages = [version.page for version in (old, new, latest)]
    limit = min((page.max_snippet for page in pages if page.max_snippet is not None), default=None)
    if limit == 0 or any(page.noindex for page in pages) or reading_of(old.run) != reading_of(new.run):
        return None
    # The store does not know which of the old words a later `data-nosnippet` covers.
    if old.withheld != new.withheld or latest.withheld > new.withheld:
        return None
    if old.content and new.content and old.is_read_like(new):
        before, after = old.content, new.content
    elif new.withheld:
        return None
    else:
        before, after = _start_of(old.page), _start_of(new.page)
    return (before, after) if limit is None else (before.limited_to(limit), after.limited_to(limit))


def _start_of(page: Page) -> Content:
    """Every format of the store has the start of the text."""
    lines = page.text.split("\n")
    is_cut = len(page.text) >= MAX_TEXT_LENGTH - 1
    whole_lines = lines[:-1] if is_cut else lines
    return Content([Passage(blocks=[Line(line) for line in whole_lines if line])], is_cut=is_cut)
