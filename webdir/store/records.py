"""What the store keeps of one crawl of one site."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from webdir.page import Page
from webdir.sites.site import Site

Outcome = Literal["complete", "limit", "down", "blocked", "moved"]

# How a fetch's error may begin. Stores hold these words, so they stay as they are.
BLOCKED = "forbidden by robots.txt"
NOT_HTML = "not HTML"
PAST_LIMIT = "past the limit on "


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@dataclass(slots=True)
class Fetch:
    url: str
    status: int
    """0 where there was no answer; `error` then says why."""
    time: str = field(default_factory=now)
    location: str = ""
    etag: str = ""
    last_modified: str = ""
    content_hash: str = ""
    error: str = ""
    page: int | None = None
    """The id of the stored page. A fetch that failed in passing keeps the last crawl's page, and its time."""

    @property
    def is_broken(self) -> bool:
        is_fault = self.status == 0 or self.status >= 400 or bool(self.error)
        return is_fault and not self.error.startswith((BLOCKED, NOT_HTML))

    @property
    def may_pass(self) -> bool:
        """Whether it failed in a way that says nothing of the page: the same request may work later."""
        is_unanswered = self.status == 0 and not self.error.startswith((BLOCKED, PAST_LIMIT))
        return is_unanswered or self.status in (408, 429) or self.status >= 500


@dataclass(slots=True)
class StoredRun:
    id: int
    site: Site
    extractor: int
    started: str
    finished: str | None = None
    outcome: Outcome | None = None
    note: str = ""
    closed: bool = False

    @property
    def is_good(self) -> bool:
        """Whether the site answered and the crawl went on to its end or its limit."""
        return self.outcome in ("complete", "limit")


@dataclass(slots=True)
class StoredSite:
    """A listed site as the build sees it."""

    site: Site
    latest: StoredRun | None = None
    """Its newest run, whatever came of it."""
    run: StoredRun | None = None
    """The run whose fetches and pages these are: its newest good one."""
    fetches: list[Fetch] = field(default_factory=list)
    pages: list[Page] = field(default_factory=list)
    """In URL order. Pages that repeat a menu share its Link objects."""
