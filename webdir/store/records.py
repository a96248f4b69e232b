"""What the store keeps of one crawl of one site."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import Enum
from pathlib import Path
from typing import Literal

from webdir.page import Page
from webdir.sites.site import Site

Outcome = Literal["complete", "limit", "down", "blocked", "moved"]


class Fault(Enum):
    """Why a fetch gave no page.

    The store keeps a fault as the text that people read, and that text begins with the member's value. Stores hold
    these words, so they stay as they are.

    >>> Fault.of(Fault.PAST_LIMIT.worded("page size"))
    <Fault.PAST_LIMIT: 'past the limit on'>
    """

    ROBOTS = "forbidden by robots.txt"
    NOT_HTML = "not HTML"
    PAST_LIMIT = "past the limit on"
    TIMED_OUT = "timed out"
    ENDLESS_REDIRECTS = "redirects without end"
    CERTIFICATE = "its certificate"
    OUR_MACHINE = "this machine"
    """It ran out of descriptors or memory, or has no network. That says nothing of the site."""
    NOT_ARCHIVED = "not in the archive"
    OTHER = ""

    @classmethod
    def of(cls, error: str) -> "Fault | None":
        """The fault that a stored error text names."""
        return next(fault for fault in cls if error.startswith(fault.value)) if error else None

    def worded(self, detail: str = "") -> str:
        """The error text to store."""
        return f"{self.value} {detail}".strip()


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
    """The id of the stored page. After a transient failure it keeps the last crawl's page, and its time."""

    @property
    def fault(self) -> Fault | None:
        return Fault.of(self.error)

    @property
    def fault_detail(self) -> str:
        """What the error says beyond its fault, such as the name of the limit."""
        return self.error.removeprefix(self.fault.value).strip() if self.fault else ""

    @property
    def problem(self) -> str:
        """What went wrong, in words."""
        return self.error or f"HTTP {self.status}"

    @property
    def is_broken(self) -> bool:
        """Whether a link to this URL would fail a visitor too."""
        if self.fault in (Fault.ROBOTS, Fault.NOT_HTML, Fault.NOT_ARCHIVED):
            return False
        return self.status == 0 or self.status >= 400 or self.fault is not None

    @property
    def is_transient_failure(self) -> bool:
        """Whether it failed in a way that says nothing of the page: the same request may work later."""
        if self.status == 0:
            return self.fault not in (Fault.ROBOTS, Fault.PAST_LIMIT)
        return self.status in (408, 429) or self.status >= 500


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
    store: Path | None = None
    """The store that holds that run."""
    fetches: list[Fetch] = field(default_factory=list)
    pages: list[Page] = field(default_factory=list)
    """In URL order. Pages that repeat a menu share its Link objects."""
