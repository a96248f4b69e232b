"""What the crawl collects: the Page item and its links."""

from dataclasses import dataclass, field
from typing import Literal

Region = Literal["menu", "footer", "breadcrumb", "body"]
LinkKind = Literal["page", "frame", "refresh", "document", "external", "section"]
Relation = Literal["descendant", "same", "ancestor", "other"]

FOLLOWED: frozenset[LinkKind] = frozenset({"page", "frame", "refresh"})
MAX_STUB_LENGTH = 500


@dataclass(slots=True)
class Link:
    url: str
    text: str = ""
    kind: LinkKind = "page"
    region: Region = "body"
    menu: tuple[str, ...] = ()
    """The labels above the link in its menu, outermost first."""
    html_list: int | None = None
    """Links in one `<ul>`, `<ol>` or `<dl>` of a page share a number."""

    # The pipelines' tags. They are provisional, so the store does not keep them.
    relation: Relation | None = None
    super_sub: bool | None = None
    """None where the answer needs the whole folder, which only the build knows."""
    categories: dict[str, str | None] | None = None


@dataclass(slots=True)
class Page:
    url: str
    site: str
    title: str = ""
    headings: list[str] = field(default_factory=list)
    description: str = ""
    language: str = ""
    translations: dict[str, str] = field(default_factory=dict)
    """URL by language tag, as the page declares them."""
    breadcrumbs: list[str] = field(default_factory=list)
    text: str = ""
    """The start of the main text, with a line for each paragraph, row or list item."""
    canonical: str = ""
    content_hash: str = ""
    """Equal for pages of identical content; empty for a page without text."""
    size: int = 0
    noindex: bool = False
    nofollow: bool = False
    has_login: bool = False
    has_scripts: bool = False
    skipped: dict[str, int] = field(default_factory=dict)
    """How much of the page was past a limit, by the limit's name."""
    links: list[Link] = field(default_factory=list, repr=False)
    categories: dict[str, str | None] = field(default_factory=dict)

    def forwards_to(self) -> str | None:
        """Where a meta refresh sends visitors, if the page has too little text to be there for anything else."""
        if len(self.text) > MAX_STUB_LENGTH:
            return None
        for link in self.links:
            if link.kind == "refresh":
                return link.url.partition("#")[0]
        return None
