"""What the store keeps of one crawl of one site."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import Enum
from pathlib import Path
from typing import Literal

from webdir.page import Page
from webdir.sites.site import Site

Outcome = Literal["complete", "limit", "partial", "down", "blocked", "moved", "unchecked", "queued"]
"""`partial`: it has gaps that no limit explains. `unchecked`: a fault of our own machine kept us from the site.
`queued`: no crawl, but a worker's mark that the site was queued."""

# 202 is how some firewalls send a challenge.
_REFUSING_STATUSES = (202, 401, 402, 403, 405, 406, 418, 423, 451)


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
    NOT_ASKED = "not reached in this crawl"
    ERROR_PAGE = "an error page"
    """The site says, with a status that means success, that it has no such page."""
    HOLDING_PAGE = "a holding page"
    BOT_WALL = "blocked by a check for bots"
    ONE_ANSWER = "blocked or out of service, with one answer for many pages"
    SIGN_IN = "asks visitors to sign in"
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
    """The id of the stored page. A fetch that `is_unchecked` keeps the last crawl's page, and its time."""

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
        if self.fault in (Fault.ROBOTS, Fault.NOT_HTML, Fault.NOT_ARCHIVED, Fault.NOT_ASKED):
            return False
        return self.status == 0 or self.status >= 400 or self.fault is not None

    @property
    def is_transient_failure(self) -> bool:
        """Whether it failed in a way that says nothing of the page: the same request may work later."""
        if self.status == 0:
            return self.fault not in (Fault.ROBOTS, Fault.PAST_LIMIT)
        return self.status in (408, 429) or self.status >= 500

    @property
    def is_denial(self) -> bool:
        """Whether it was answered as a page for members only would be."""
        return self.status in _REFUSING_STATUSES or self.fault is Fault.SIGN_IN

    @property
    def is_refusal(self) -> bool:
        """Whether the site answered, but would not show the page."""
        return self.is_denial or self.fault in (Fault.BOT_WALL, Fault.HOLDING_PAGE, Fault.ONE_ANSWER)

    @property
    def is_unchecked(self) -> bool:
        """Whether it left open if the page is still there."""
        return self.is_transient_failure or self.is_refusal or self.fault is Fault.NOT_ARCHIVED

    @property
    def is_temporary_redirect(self) -> bool:
        return bool(self.location) and self.status in (302, 303, 307)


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
        """Whether it gave pages that can be published."""
        return self.outcome in ("complete", "limit", "partial")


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
