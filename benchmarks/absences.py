"""How often a site has a page after all, for each reason that a folder gives for the site's absence.

    .venv/bin/python benchmarks/absences.py DIR

It crawls each group of ../shared/sites into DIR once. It judges the folders that match a topic of the group's key.
"""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from quality import GROUPS, answer_key, found_topics, page_key, print_table, store_of

from webdir.build import build_directory
from webdir.options import Options
from webdir.publish.html.views import DirectoryView


def empty_cells(group: str, store: Path) -> Iterator[tuple[str, bool]]:
    """For each, the reason that is shown, and whether the key has a page for it."""
    with tempfile.TemporaryDirectory() as scratch:
        catalog = DirectoryView(build_directory([store], Options(store=store, output=Path(scratch, "site"))))
        published = json.loads(Path(scratch, "site/directory.json").read_bytes())
    key = answer_key(group)
    for topic, place in found_topics(key, published["folders"]):
        folder, sites_with_page = catalog.folders[place], key.sites_with(topic)
        for site in catalog.sites:
            if site not in folder.entries:
                yield folder.absence_of(site), key.site_of(page_key(site.listed.url)) in sites_with_page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kept", type=Path, metavar="DIR")
    kept = parser.parse_args().kept
    cells: Counter[str] = Counter()
    missed: Counter[str] = Counter()
    for group in GROUPS:
        for reason, has_page in empty_cells(group, store_of(group, kept)):
            cells[reason] += 1
            missed[reason] += has_page
    print_table([{"reason": reason, "cells": cells[reason], "with a page": missed[reason]} for reason in cells])


if __name__ == "__main__":
    main()
