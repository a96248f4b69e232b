"""A section: a page, or a link in a menu, that an editor would think of filing."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from webdir.analysis.graph import Node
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
    aliases: list[str] = field(default_factory=list)


class Label(NamedTuple):
    source: str
    text: str
    weight: float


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
    place: str
    """Where the site puts it, in words."""
    kind: EntryKind = "page"
    above: tuple[str, ...] = ()
    """The labels above it in its menu."""
    node: Node | None = None
    parent: "Section | None" = field(default=None, repr=False)
    folded: list[Folded] = field(default_factory=list, repr=False)

    def terms(self, label: Label) -> Terms:
        return terms(label.text, self.language)


@dataclass(slots=True, eq=False)
class SiteSections:
    id: str
    language: str
    own_words: frozenset[str]
    """The words of the site's name, which it may add to any label."""
    sections: list[Section]
