"""The directory: what the methods make and the publishers show."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from webdir.analysis.listing import ListedSite
from webdir.analysis.sections.section import EntryKind, Folded
from webdir.directory.evidence import Evidence
from webdir.directory.excerpt import Excerpt


@dataclass(slots=True)
class Entry:
    url: str
    site: str
    title: str
    kind: EntryKind = "page"
    confidence: float | None = None
    """From 0 to 1, where the method has a measure of it."""
    evidence: list[Evidence] = field(default_factory=list)
    folded: Sequence[Folded] = ()
    snippet: str = ""
    categories: dict[str, str | None] = field(default_factory=dict)
    aliases: list[str] = field(default_factory=list)
    """The `page_key` of each other URL that reaches the page. The build fills these in."""
    excerpt: Excerpt | None = None
    """The snippet with its structure, where it is a table or has struck-out text."""
    note: str = ""
    """The editor's own words, shown instead of the snippet."""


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


@dataclass(slots=True)
class Directory:
    method: str
    sites: list[ListedSite]
    folders: list[Folder]
    redirects: dict[str, str] = field(default_factory=dict)
    """For each id that was once published and is gone, the id of the folder that took its place."""
    warnings: list[str] = field(default_factory=list)
    """The curation rules that could not be applied. They are for the editor, and are not published."""
    introduction: str = ""
    """The editor's text for the home page: plain text, with a blank line between paragraphs."""


def walk(folders: Iterable[Folder], above: tuple[Folder, ...] = ()) -> Iterator[tuple[Folder, tuple[Folder, ...]]]:
    """Every folder with its ancestors, outermost first, parents before their children."""
    for folder in folders:
        yield folder, above
        yield from walk(folder.folders, (*above, folder))


def with_entries(folders: Iterable[Folder], entries_of: Callable[[Folder], list[Entry]]) -> list[Folder]:
    """A copy of the tree, in which each folder has the entries that the function gives for it."""
    copies = []
    for folder in folders:
        entries = entries_of(folder)
        copies.append(replace(folder, entries=entries, folders=with_entries(folder.folders, entries_of)))
    return copies


def copy_tree(folders: Iterable[Folder]) -> list[Folder]:
    """For a stage that reshapes the tree, and must leave the earlier stage's as it is."""
    return with_entries(folders, lambda folder: list(folder.entries))
