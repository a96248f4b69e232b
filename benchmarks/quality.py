"""Crawl the groups of real sites in ../shared/sites, build each with every method, and score the directories.

    .venv/bin/python benchmarks/quality.py [GROUP...] [--keep DIR]

It exits with 1 if a site yields too few of its pages, or any page twice.
"""

import argparse
import csv
import json
import runpy
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any

from webdir.analysis.graph import site_graph
from webdir.sites.lists import read_site_list
from webdir.store.database import Store
from webdir.store.selection import read_sites

SHARED = Path(__file__).resolve().parents[2] / "shared"
WEBDIR = Path(sys.executable).with_name("webdir")

FIRST_GROUPS = ("conferences", "labs", "projects", "ja-labs")
FURTHER_GROUPS = (
    "charities",
    "student-societies",
    "mixed-labs",
    "de-communities",
    "teams",
    "courses",
    "sports-clubs",
    "ja-events",
)
GROUPS = FIRST_GROUPS + FURTHER_GROUPS
METHODS = {
    "anchor": ("--method", "anchor"),
    "purpose, no vocabulary": ("--method", "purpose", "--no-vocabulary"),
    "purpose": ("--method", "purpose"),
}
# The snapshots come from loopback, with a self-signed certificate.
LOOPBACK = ("-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0", "-s", "DOWNLOAD_VERIFY_CERTIFICATES=0")
MIN_COVERAGE = 0.95

Command = Sequence[str | Path]


@dataclass
class Coverage:
    site: str
    pages: int
    expected: int
    """The site's files with distinct bytes, less those marked `noindex`."""
    twice: int
    """Pages with text that are the same file of the snapshot as another. Scripts may fill empty ones differently."""

    @property
    def holds(self) -> bool:
        return self.pages >= MIN_COVERAGE * self.expected and not self.twice


def run(command: Command) -> None:
    """Quiet, unless it fails."""
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{result.stderr[-4000:]}")


def served(group: str, command: Command) -> Command:
    """The command, with the group's snapshots answering at their real URLs."""
    return [sys.executable, SHARED / "tools/serve_sites.py", SHARED / "sites" / group / "mirror.tar.xz", "--", *command]


def crawl_command(sites: Path | str, folder: Path) -> Command:
    return [WEBDIR, "crawl", sites, "--store", folder / "crawl.sqlite", "--output", folder / "site", *LOOPBACK]


def crawl_group(group: str, folder: Path) -> Path:
    """Crawls the group over HTTP, publishes it in `folder`/site, and returns the store."""
    run(served(group, crawl_command(SHARED / "sites" / group / "sites.txt", folder)))
    return folder / "crawl.sqlite"


def store_of(group: str, kept: Path) -> Path:
    """The group's store in that folder. It is crawled if it is not there yet."""
    return kept / group / "crawl.sqlite" if (kept / group / "site").exists() else crawl_group(group, kept / group)


def start_urls(group: str) -> list[str]:
    return (SHARED / "sites" / group / "sites.txt").read_text(encoding="utf-8").split()


def build(store: Path, flags: Sequence[str] = (), only: Sequence[str] = ()) -> dict[str, Any]:
    """The content of directory.json, from a build that remembers no earlier one. `only` has start URLs."""
    with tempfile.TemporaryDirectory() as scratch:
        if only:
            with Store(store := shutil.copy(store, scratch), create=True) as copy:
                copy.list_sites(read_site_list(",".join(only)))
        run([WEBDIR, "build", store, "--output", Path(scratch, "site"), *flags])
        return json.loads(Path(scratch, "site/directory.json").read_text(encoding="utf-8"))


@cache
def scorer() -> dict[str, Any]:
    """The names that score_directory.py defines."""
    return runpy.run_path(str(SHARED / "tools/score_directory.py"))


def answer_key(group: str) -> Any:
    return scorer()["Key"](SHARED / "sites" / group)


def page_key(url: str) -> str:
    return scorer()["page_key"](url)


def found_topics(key: Any, tops: list[dict[str, Any]]) -> Iterator[tuple[Any, int]]:
    """Each topic that was found, with the place of its best folder among all folders, parents before their children."""
    folders = list(scorer()["walk"](tops, key))
    for topic in key.topics.values():
        f1s = [scorer()["f1"](topic, folder, len(key.sites_with(topic))) for folder in folders]
        if max(f1s) >= scorer()["FOUND"]:
            yield topic, f1s.index(max(f1s))


def judged_entries(group: str, directory: dict[str, Any]) -> list[tuple[float, bool]]:
    """For each entry in the best folder of a topic that was found, its confidence and whether the key accepts it."""
    key, published, waiting = answer_key(group), [], list(directory["folders"])
    while waiting:
        published.append(waiting.pop(0))
        waiting[:0] = published[-1]["folders"]
    judged = []
    for topic, place in found_topics(key, directory["folders"]):
        entries = [entry for entry in published[place]["pages"] if key.judges(entry["url"])]
        judged += [(entry["confidence"], topic.accepts(page_key(entry["url"]))) for entry in entries]
    return judged


def score(group: str, directory: dict[str, Any], only: Sequence[str] = (), least: int = 1) -> dict[str, float]:
    """With `only`, just those sites' entries are judged, on the topics that at least `least` of them have."""
    key = answer_key(group)
    if only:
        site_of, judges = key.site_of, key.judges
        sites = {site_of(page_key(url)) for url in only}
        key.judges = lambda url: judges(url) and site_of(page_key(url)) in sites
        for topic in key.topics.values():
            topic.main = {page for page in topic.main if site_of(page) in sites}
        key.topics = {name: topic for name, topic in key.topics.items() if len(key.sites_with(topic)) >= least}
    return scorer()["score"](key, directory)


def coverage(group: str, store: Path) -> list[Coverage]:
    with (SHARED / "sites" / group / "sources.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    nodes = {crawl.site.id: site_graph(crawl).nodes for crawl in read_sites([store])}
    found = []
    for row in rows:
        site = read_site_list(row["start_url"])[0].id
        published = [node for node in nodes[site] if not node.page.noindex]
        # The scorer's key alone would also join a.html and a/index.html, which are two files.
        files = {(scorer()["page_key"](node.url), node.page.size) for node in published}
        withheld = len(nodes[site]) - len(published)
        with_text = [(page_key(node.url), node.page.size) for node in published if node.page.content_hash]
        found.append(Coverage(site, len(files), int(row["distinct"]) - withheld, len(with_text) - len(set(with_text))))
    return found


def print_table(rows: Sequence[dict[str, Any]]) -> None:
    """In Markdown, for the docs."""
    print("\n| " + " | ".join(rows[0]) + " |\n" + "|---" * len(rows[0]) + "|")
    for row in rows:
        print(
            "| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row.values()) + " |"
        )


def report_scores(stores: dict[str, Path]) -> None:
    rows = []
    for method, flags in METHODS.items():
        scores = {group: score(group, build(store, flags)) for group, store in stores.items()}
        figures = next(iter(scores.values()))
        scores["mean"] = {name: mean(each[name] for each in scores.values()) for name in figures}
        rows += [{"method": method, "group": group, **each} for group, each in scores.items()]
    print_table(rows)


def report_small_sets(stores: dict[str, Path]) -> None:
    """`topic_f1` of directories of three sites, on the topics that two of them have."""
    rows = []
    for group, store in stores.items():
        urls = start_urls(group)
        triples = [urls[start : start + 3] for start in range(0, len(urls) - 2, 3)]
        scores = [score(group, build(store, only=three), three, least=2) for three in triples]
        rows.append({"group": group, "three sites alone": mean(one["topic_f1"] for one in scores)})
    print_table(rows)


def report_coverage(stores: dict[str, Path]) -> bool:
    groups = {group: coverage(group, store) for group, store in stores.items()}
    print_table(
        [
            {
                "group": group,
                "sites": len(sites),
                "pages": sum(site.pages for site in sites),
                "expected": sum(site.expected for site in sites),
                "lowest share": min(site.pages / site.expected for site in sites if site.expected),
                "twice": sum(site.twice for site in sites),
            }
            for group, sites in groups.items()
        ]
    )
    misses = [site for sites in groups.values() for site in sites if not site.holds]
    for site in misses:
        print(f"{site.site}: {site.pages} of {site.expected} pages, {site.twice} twice")
    return not misses


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="*", metavar="GROUP", default=GROUPS, help=f"of {', '.join(GROUPS)}")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the crawls here, and use those already there")
    arguments = parser.parse_args()
    if absent := [group for group in arguments.groups if not (SHARED / "sites" / group).is_dir()]:
        parser.error(f"{SHARED / 'sites'} has no {', '.join(absent)}")
    with tempfile.TemporaryDirectory() as scratch:
        stores = {group: store_of(group, arguments.keep or Path(scratch)) for group in arguments.groups}
        is_covered = report_coverage(stores)
        report_scores(stores)
        report_small_sets(stores)
    return 0 if is_covered else 1


if __name__ == "__main__":
    sys.exit(main())
