"""What the crawl collects: the Page item and its links."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from webdir.page.content import Content

Region = Literal["menu", "footer", "breadcrumb", "body"]
LinkKind = Literal["page", "frame", "refresh", "document", "external", "section"]
Relation = Literal["descendant", "same", "ancestor", "other"]

FOLLOWED: frozenset[LinkKind] = frozenset({"page", "frame", "refresh"})
MAX_STUB_LENGTH = 500
MAX_LINKS_PER_SITE = 200_000
"""The build holds a whole site's links in memory. A menu that many pages repeat is held, and counted, once."""
LINKS_ALWAYS_KEPT = 200
PAST_SITE_LIMIT = "links per site"
"""The name of that limit in `Page.skipped`."""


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

    nofollow: bool = False
    """Whether it has `rel=nofollow`."""


@dataclass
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
    max_snippet: int | None = None
    """How many of its characters may be quoted, if it sets a limit. `nosnippet` is 0."""
    unavailable_after: str = ""
    """The moment, in ISO 8601 and UTC, from which it counts as `noindex`."""
    has_form: bool = False
    """Whether its body asks for a message, a password, an e-mail address or a phone number. A search box is none."""

    def __post_init__(self) -> None:
        self.content = None

    @property
    def content(self) -> Content | None:
        """All that it says. This is no field, so feeds leave it out, and the store gives it only on request.

        It is withdrawn when `text` changes, or what a user's pipeline takes out of the text would still be published.
        """
        return self._content if self.text == self._text_of_content else None

    @content.setter
    def content(self, content: Content | None) -> None:
        self._content, self._text_of_content = content, self.text

    def has_expired(self) -> bool:
        return bool(self.unavailable_after) and datetime.fromisoformat(self.unavailable_after) <= datetime.now(UTC)

    def quotable(self, text: str) -> str:
        """As much of its text or description as the page allows to be shown elsewhere, cut between words."""
        if self.max_snippet is None or len(text) <= self.max_snippet:
            return text
        end = text.rfind(" ", 0, self.max_snippet)
        return text[:end] + "…" if end > 0 else ""

    def quotable_content(self) -> Content | None:
        """As much of `content` as the page allows to be shown elsewhere."""
        if self.noindex or self.max_snippet == 0:
            return Content()
        if self.content is None or self.max_snippet is None:
            return self.content
        return self.content.limited_to(self.max_snippet)

    def keep_first_links(self) -> None:
        """Drop most of its links, since its site is past the limit on them."""
        if len(self.links) > LINKS_ALWAYS_KEPT:
            self.skipped[PAST_SITE_LIMIT] = self.skipped.get(PAST_SITE_LIMIT, 0) + len(self.links) - LINKS_ALWAYS_KEPT
            del self.links[LINKS_ALWAYS_KEPT:]

    def forwards_to(self) -> str | None:
        """Where a meta refresh sends visitors, if the page has too little text to be there for anything else."""
        if len(self.text) > MAX_STUB_LENGTH:
            return None
        for link in self.links:
            if link.kind == "refresh":
                return link.url.partition("#")[0]
        return None
