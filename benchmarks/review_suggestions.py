"""How often the review queue's and the report's suggestions are right, by confidence, on the groups of real sites.

    .venv/bin/python benchmarks/review_suggestions.py DIR

DIR keeps the crawls, as `quality.py --keep` does. Only the best folder of each topic that was found is judged.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from quality import GROUPS, answer_key, found_topics, page_key, store_of

from webdir import build
from webdir.directory.model import Folder, walk
from webdir.options import Options

STEPS = 20
"""Bands of confidence between 0 and 1."""


def drafted(store: Path) -> list[Folder]:
    with TemporaryDirectory() as scratch:
        inputs = build.read_inputs(Options(store=store, output=Path(scratch, "site")))
        sites = build.summarise_sites([store], inputs)
        return build.add_passages(build.draft_folders(sites, inputs), sites, inputs)


def exported(folder: Folder) -> dict[str, Any]:
    pages = [{"url": entry.url} for entry in folder.entries]
    return {"name": folder.name, "pages": pages, "folders": list(map(exported, folder.folders))}


def suggestions(group: str, tops: list[Folder]) -> Iterator[tuple[str, float, bool]]:
    """Each entry and each empty cell's best candidate, with its confidence and whether the key accepts it."""
    key = answer_key(group)
    folders = [folder for folder, _ in walk(tops)]
    for topic, place in found_topics(key, list(map(exported, tops))):
        folder = folders[place]
        served = {entry.site for inner, _ in walk([folder]) for entry in inner.entries}
        best = {entry.site: entry for entry in sorted(folder.candidates, key=lambda entry: entry.confidence or 0)}
        offered = [entry for entry in best.values() if entry.site not in served]
        for kind, entries in (("entry", folder.entries), ("candidate", offered)):
            for entry in entries:
                if key.judges(entry.url):
                    yield kind, entry.confidence or 0, topic.accepts(page_key(entry.url))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("kept", metavar="DIR", type=Path)
    kept = parser.parse_args().kept
    judged: Counter[tuple[str, int]] = Counter()
    accepted: Counter[tuple[str, int]] = Counter()
    for group in GROUPS:
        for kind, confidence, is_accepted in suggestions(group, drafted(store_of(group, kept))):
            band = kind, min(int(round(confidence * STEPS, 6)), STEPS - 1)
            judged[band] += 1
            accepted[band] += is_accepted
    print("| kind | confidence from | judged | accepted by the key |\n|---|---|---|---|")
    for (kind, step), count in sorted(judged.items()):
        print(f"| {kind} | {step / STEPS:.2f} | {count} | {accepted[kind, step]} |")


if __name__ == "__main__":
    main()
