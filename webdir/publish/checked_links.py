"""What `webdir check` found. It is kept in a file beside the output folder, from which the report reads it."""

import os
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from webdir import urls
from webdir.directory.evidence import Reason
from webdir.directory.model import Entry
from webdir.errors import WebdirError
from webdir.publish.folder_state import read_state, write_state


class LinkState(StrEnum):
    WORKS = "works"
    DEAD = "dead"
    UNKNOWN = "unknown"
    """The answer does not tell: robots.txt forbids the request, or the server refused it or failed."""


@dataclass(frozen=True, slots=True)
class LinkResult:
    state: LinkState
    problem: str = ""


@dataclass(frozen=True, slots=True)
class CheckedLinks:
    day: str = ""
    """Empty if there has been no check."""
    results: dict[str, LinkResult] = field(default_factory=dict)
    """By URL, without a fragment."""

    def result(self, url: str) -> LinkResult | None:
        return self.results.get(urls.without_fragment(url))


def is_uncrawled(entry: Entry) -> bool:
    """Whether the crawl leaves it open if the entry's link works."""
    return entry.kind in ("document", "external") or any(one.reason is Reason.ADDED for one in entry.evidence)


def checked_links_path(output: Path) -> Path:
    output = Path(os.path.abspath(output))  # noqa: PTH100  beside a symbolic link, not beside its target
    return output.parent / f"{output.name}-links.json"


def read_checked_links(output: Path) -> CheckedLinks:
    return read_state(checked_links_path(output), _decoded, remedy="delete it, or run `webdir check` again")


def _decoded(state: dict[str, Any]) -> CheckedLinks:
    links = state.get("links", {})
    results = {url: LinkResult(LinkState(link["state"]), link["problem"]) for url, link in links.items()}
    return CheckedLinks(state.get("day", ""), results)


def write_checked_links(checked: CheckedLinks, output: Path) -> None:
    path = checked_links_path(output)
    draft = path.with_name(f".{path.name}.draft")
    links = {url: asdict(result) for url, result in sorted(checked.results.items())}
    try:
        write_state(draft, {"day": checked.day, "links": links})
        draft.replace(path)
    except OSError as error:
        raise WebdirError(f"cannot write {path}: {error.strerror}") from error
