"""What the store keeps of one crawl of one site."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from webdir.page import Page
from webdir.sites import Site

Outcome = Literal["complete", "limit", "down", "blocked", "moved"]

BLOCKED = "forbidden by robots.txt"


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
    """The id of the stored page."""

    @property
    def is_broken(self) -> bool:
        return self.status >= 400 or (self.status == 0 and not self.error.startswith(BLOCKED))

    @property
    def may_pass(self) -> bool:
        """Whether it failed in a way that says nothing of the page: the same request may work later."""
        return self.is_broken and (self.status in (0, 408, 429) or self.status >= 500)


@dataclass(slots=True)
class Run:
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
class SiteCrawl:
    """A listed site as the build sees it."""

    site: Site
    latest: Run | None = None
    """Its newest run, whatever came of it."""
    run: Run | None = None
    """The run whose fetches and pages these are: its newest good one."""
    fetches: list[Fetch] = field(default_factory=list)
    pages: list[Page] = field(default_factory=list)
    """In URL order. Pages that repeat a menu share its Link objects."""
