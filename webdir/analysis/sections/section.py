"""A section: a page, or a link in a menu, that an editor would think of filing."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Literal, NamedTuple

from webdir.helpers.packing import packed
from webdir.page import LinkKind
from webdir.text.label_terms import Terms, terms

EntryKind = Literal["page", "document", "external", "section"]
FoldReason = Literal["translation", "duplicate", "item"]


@dataclass(slots=True)
class Folded:
    """A page that stands beneath an entry, not beside it."""

    url: str
    title: str
    reason: FoldReason
    language: str = ""
    aliases: Sequence[str] = ()
    """The `page_key` of each other URL that reaches the page."""


def folded_except(folded: Sequence[Folded], filed_urls: Container[str]) -> Sequence[Folded]:
    """A page that is an entry itself does not also stand beneath one."""
    kept = [page for page in folded if page.url not in filed_urls]
    return folded if len(kept) == len(folded) else packed(kept)


class LabelSource(Enum):
    MENU = auto()
    TITLE = auto()
    HEADING = auto()
    LINK_TEXT = auto()
    TRANSLATED_TITLE = auto()
    URL = auto()


class Label(NamedTuple):
    source: LabelSource
    text: str
    weight: float


class Position(Enum):
    """Where a site puts a section."""

    MENU = auto()
    FOOTER = auto()
    HOME_PAGE = auto()
    SUB_MENU = auto()
    DEEPER = auto()


@dataclass(frozen=True, slots=True)
class Content:
    """What a method may read of a section's page."""

    url: str
    headings: list[str]
    text: str
    link_kinds: tuple[LinkKind, ...]
    """Of the first links that the page has in its own text."""


@dataclass(slots=True, eq=False)
class Section:
    site: str
    language: str
    """The site's."""
    url: str
    """Empty for a drop-down heading that is no page: it can be a parent, but not an entry."""
    title: str
    labels: list[Label]
    """The most trusted first."""
    prominence: float
    """From 0 to 1: how much the site puts it forward."""
    position: Position
    clicks: int = 1
    """From the home page."""
    kind: EntryKind = "page"
    above: tuple[str, ...] = ()
    """The labels above it in its menu."""
    is_item: bool = False
    """It is one of a run of like pages, and is folded beneath their index."""
    is_crawled: bool = False
    """It is a page whose content is known."""
    parent: "Section | None" = field(default=None, repr=False)
    folded: Sequence[Folded] = field(default=(), repr=False)

    def terms(self, label: Label) -> Terms:
        return terms(label.text, self.language)


@dataclass(slots=True, eq=False)
class SiteSections:
    id: str
    language: str
    own_words: frozenset[str]
    """The words of the site's name, which it may add to any label."""
    sections: list[Section]
    packed_contents: Sequence[Content] = ()
    """Unpacked, they would be more than half of a summary."""

    def contents(self) -> list[Content | None]:
        """One for each section."""
        by_url = {content.url: content for content in self.packed_contents}
        return [by_url[section.url] if section.is_crawled else None for section in self.sections]
