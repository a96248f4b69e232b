"""The directory: what the methods make and the publishers show."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

T = TypeVar("T")

EntryKind = Literal["page", "document", "external", "section"]
FoldReason = Literal["translation", "duplicate", "item"]
SiteStatus = Literal["complete", "limit", "stale", "failed"]
"""`stale`: its last crawl failed, so its pages are from an earlier one. `failed`: it has no pages at all."""


@dataclass(slots=True)
class Folded:
    """A page that stands beneath an entry, not beside it."""

    url: str
    title: str
    reason: FoldReason
    language: str = ""
    aliases: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Entry:
    url: str
    site: str
    title: str
    kind: EntryKind = "page"
    confidence: float | None = None
    """From 0 to 1, where the method has a measure of it."""
    evidence: list[str] = field(default_factory=list)
    """Why the page stands here, in sentences for an editor."""
    folded: list[Folded] = field(default_factory=list)
    snippet: str = ""
    categories: dict[str, str | None] = field(default_factory=dict)
    aliases: list[str] = field(default_factory=list)
    """The `page_key` of each other URL that reaches the page. The build fills these in."""


@dataclass(slots=True, eq=False)
class Folder:
    name: str
    id: str = ""
    """Lower-case ASCII letters, digits and hyphens. A method sets it only where it has a lasting key for the folder."""
    entries: list[Entry] = field(default_factory=list)
    """The folder's own entries, by site, each site's best first."""
    folders: list["Folder"] = field(default_factory=list)
    description: str = ""
    synonyms: list[str] = field(default_factory=list)
    """Other names that a visitor may search for."""
    candidates: list[Entry] = field(default_factory=list)
    """Pages that came close but were too doubtful to file. They are for the editor, and are not published."""


@dataclass(slots=True, eq=False)
class SitePage:
    """A page in its own site's tree."""

    url: str
    title: str
    categories: dict[str, str | None] = field(default_factory=dict)
    children: list["SitePage"] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    """What its site's links call it, where that is not its title. Visitors may search for these too."""


@dataclass(slots=True)
class ListedSite:
    id: str
    name: str
    url: str
    status: SiteStatus = "complete"
    note: str = ""
    """Why the status is not `complete`, or what was cut off."""
    crawled: str = ""
    """The day on which the published pages were crawled, as YYYY-MM-DD."""
    pages: int = 0
    links: int = 0
    pairs: int = 0
    failures: int = 0
    tree: list[SitePage] = field(default_factory=list)
    """Every crawled page that may be published, once, filed or not."""


@dataclass(slots=True)
class Directory:
    method: str
    sites: list[ListedSite]
    folders: list[Folder]
    redirects: dict[str, str] = field(default_factory=dict)
    """For each id that was once published and is gone, the id of the folder that took its place."""
    warnings: list[str] = field(default_factory=list)
    """The curation rules that could not be applied. They are for the editor, and are not published."""


def walk(folders: Iterable[Folder], above: tuple[Folder, ...] = ()) -> Iterator[tuple[Folder, tuple[Folder, ...]]]:
    """Every folder with its ancestors, outermost first, parents before their children."""
    for folder in folders:
        yield folder, above
        yield from walk(folder.folders, (*above, folder))


def preorder(roots: Sequence[T], children: Callable[[T], Sequence[T]]) -> Iterator[tuple[T, int]]:
    """Every node with its depth. It does not recurse, since a chain of "next" links makes a very deep tree."""
    stack = [(root, 0) for root in reversed(roots)]
    while stack:
        node, depth = stack.pop()
        yield node, depth
        stack += [(child, depth + 1) for child in reversed(children(node))]


def site_pages(tree: Sequence[SitePage]) -> Iterator[SitePage]:
    """Every page of a site's tree, parents before their children."""
    return (page for page, _ in preorder(tree, lambda page: page.children))
