"""What a build leaves in the output folder for the next one. It is published with the pages, so the two agree."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from webdir.directory.evidence import Evidence, Reason
from webdir.directory.ledger import Ledger
from webdir.directory.model import Entry, Folder
from webdir.errors import WebdirError
from webdir.publish.exports import JSON_FILE

FORMAT = 1
STATE = ".webdir"
MANIFEST = f"{STATE}/files.json"
LEDGER = f"{STATE}/ledger.json"
ANSWER_SOURCES = f"{STATE}/answers.json"

_State = TypeVar("_State")


def read_state(
    path: Path, decode: Callable[[dict[str, Any]], _State], remedy: str = "restore it, or publish to a new folder"
) -> _State:
    """Before the first build, the state to decode is empty."""
    try:
        state = json.loads(path.read_bytes())
        if (version := state["format"]) > FORMAT:
            raise WebdirError(f"{path} has format {version}, and this webdir reads up to {FORMAT}: upgrade it")
        return decode(state)
    except FileNotFoundError:
        return decode({})
    except OSError as error:
        raise WebdirError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise WebdirError(f"{path} is damaged: {remedy}") from error


def read_ledger(output: Path) -> Ledger:
    ledger = read_state(output / LEDGER, Ledger.from_state)
    if not ledger.settings and "sitemap.xml" in published_files(output):  # the first release remembered no settings
        ledger = replace(ledger, settings={"base_url": ""})
    return ledger


def read_published(output: Path) -> dict[str, Any] | None:
    """`directory.json`, without the pages that are folded beneath entries, of which there may be a million.

    None before the first build, and where someone has spoilt the file: this build replaces it.
    """
    try:
        return dict(json.loads((output / JSON_FILE).read_bytes(), object_hook=_without_folded))
    except (OSError, ValueError, TypeError):
        return None


def _without_folded(record: dict[str, Any]) -> dict[str, Any]:
    if isinstance(record.get("folded"), list):  # a redirect may have this name too
        del record["folded"]
    return record


def published_folders(published: dict[str, Any] | None) -> list[Folder] | None:
    """The tree of a `directory.json`, with little more of each entry than its address. None for a spoilt one."""
    try:
        return _folders(published["folders"]) if published else None
    except (KeyError, TypeError):
        return None


def _folders(exported: list[dict[str, Any]]) -> list[Folder]:
    folders = []
    for folder in exported:
        entries = [_entry(page) for page in folder["pages"]]
        name, id_, description = (str(folder[key]) for key in ("name", "id", "description"))
        folders.append(Folder(name, id_, entries, _folders(folder["folders"]), description))
    return folders


def _entry(page: dict[str, Any]) -> Entry:
    evidence = [Evidence(Reason.ADDED)] if page.get("added") else []
    return Entry(str(page["url"]), str(page["site"]), str(page["title"]), page["kind"], evidence=evidence)


def published_files(output: Path) -> list[str]:
    return read_state(output / MANIFEST, lambda state: list(map(str, state.get("files", ()))))


def write_state(path: Path, state: dict[str, Any]) -> None:
    path.write_bytes(json.dumps({"format": FORMAT, **state}, ensure_ascii=False, indent=0).encode() + b"\n")
