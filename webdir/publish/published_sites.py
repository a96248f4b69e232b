"""What the published directory holds of each site, so that a later crawl or build does not lose it unnoticed."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from webdir.publish.folder_state import read_published
from webdir.store.selection import Published


def published_sites(output: Path) -> dict[str, Published]:
    """By id, the sites that have pages there. Empty before the first build."""
    return sites_in(read_published(output))


def sites_in(published: dict[str, Any] | None) -> dict[str, Published]:
    sites = {}
    with suppress(KeyError, TypeError, ValueError):  # the file was edited by hand
        for site in (published or {}).get("sites", []):
            if site["pages"]:
                sites[site["id"]] = Published(str(site["crawled"]), int(site["pages"]))
    return sites
