"""Why a page stands where it does, read from a published `directory.json`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from webdir import urls
from webdir.errors import WebdirError
from webdir.publish.exports import JSON_FILE

_FOLDED_AS = {"translation": "a translation of", "duplicate": "a duplicate of", "item": "an item of"}


def explanation(address: str, output: Path) -> list[str]:
    """Lines for a terminal. Any URL of the page will do, with or without its scheme."""
    typed = address.strip() if "://" in address else f"https://{address.strip()}"
    if not (url := urls.resolve(typed, typed)):
        raise WebdirError(f"{address!r} is not an http or https URL")
    path = output if output.is_file() else output / JSON_FILE
    try:
        directory = json.loads(path.read_bytes())
        # A fragment picks out an entry that is a part of a page; where there is none, it is just the page.
        found = list(_placements(url, directory["folders"])) or list(
            _placements(urls.without_fragment(url), directory["folders"])
        )
        return [url, *found] if found else [_unfiled(url, directory["sites"])]
    except OSError as error:
        raise WebdirError(f"cannot read {path}: {error.strerror}; name the published folder with --output") from error
    except (ValueError, KeyError, TypeError) as error:
        raise WebdirError(f"{path} is not a directory that webdir published") from error


def _placements(url: str, folders: list[dict[str, Any]], above: tuple[str, ...] = ()) -> Iterator[str]:
    for folder in folders:
        path = (*above, folder["name"])
        heading = f"{' > '.join(path)}  [{folder['id']}]"
        for entry in folder["pages"]:
            folded = next((page for page in entry["folded"] if _is(url, page)), None)
            if folded:
                yield from ("", heading, f"  folded as {_FOLDED_AS[folded['reason']]} {entry['url']}")
            elif _is(url, entry):
                confidence = "" if entry["confidence"] is None else f", confidence {entry['confidence']:.2f}"
                yield from ("", heading, f"  {entry['kind']} “{entry['title']}”{confidence}")
                yield from (f"  - {reason}" for reason in entry["evidence"])
        yield from _placements(url, folder["folders"], path)


def _is(url: str, page: dict[str, Any]) -> bool:
    same_part = url.partition("#")[2] == page["url"].partition("#")[2] or page.get("kind") in ("document", "external")
    return same_part and urls.page_key(url) in (urls.page_key(page["url"]), *page["aliases"])


def _unfiled(url: str, sites: list[dict[str, Any]]) -> str:
    if not any(f"{urls.location(url)}/".startswith(f"{site['id']}/") for site in sites):
        return f"{url} is in no folder, and belongs to none of the directory's sites."
    return (
        f"{url} is in no folder. The review report lists the pages that came close, with the lines that would pin them."
    )
