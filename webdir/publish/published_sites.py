"""What the published directory holds of each site, so that a later crawl or build does not lose it unnoticed."""

from contextlib import suppress
from pathlib import Path

from webdir.publish.folder_state import read_published
from webdir.store.selection import Published


def published_sites(output: Path) -> dict[str, Published]:
    """By id, the sites that have pages there. Empty before the first build."""
    sites = {}
    with suppress(KeyError, TypeError, ValueError):  # the file was edited by hand
        for site in (read_published(output) or {}).get("sites", []):
            if site["pages"]:
                sites[site["id"]] = Published(str(site["crawled"]), int(site["pages"]))
    return sites
