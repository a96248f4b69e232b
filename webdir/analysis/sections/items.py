"""Runs of like items: the posts, talks and people that an index lists."""

import re
from collections import defaultdict

from webdir import urls
from webdir.analysis.graph import Node
from webdir.analysis.structure import SiteStructure

MIN_RUN = 5
LONG_RUN = 12

_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d[-/_]?(?:0[1-9]|1[0-2])(?!\d{3})|/page/\d+")
_NUMBER = re.compile(r"\d+")


def find_items(site: SiteStructure, in_menu: set[Node]) -> dict[Node, float]:
    """The pages that are one of a run, each with the chance that it is a section all the same.

    A few pages in a folder may well be sections: `/about/history`, `/about/staff`. Dozens, or dated ones, are not.
    """
    found: dict[Node, float] = {}
    runs: dict[tuple[Node | None, str], list[Node]] = defaultdict(list)
    for node, parent in site.parents.items():
        path = _path_in_site(node.url, site.graph.id)
        if _DATE.search(path):
            found[node] = 0.75 if node in in_menu else 0.4
        elif node not in in_menu and parent:
            folder = path.rpartition("/")[0]
            # Beside the home page every section lies in one folder, so there only a numbered series is a run.
            runs[parent, _NUMBER.sub("*", folder if parent.depth else path)].append(node)
    for run in runs.values():
        if len(run) >= MIN_RUN:
            found |= dict.fromkeys(run, 0.7 if len(run) >= LONG_RUN else 0.9)
    return found


def is_dated(url: str, site_id: str) -> bool:
    """Whether the address is that of a post, or of a page of older posts."""
    return bool(_DATE.search(_path_in_site(url, site_id)))


def _path_in_site(url: str, site_id: str) -> str:
    return urls.page_key(url).removeprefix(site_id)
