"""Train the scorer of the `purpose` method on the real sites in ../shared/sites, and write its weights.

    .venv/bin/python -m benchmarks.train_scorer [--keep DIR] [--held-out]

With --held-out it also prints each group's figures with a scorer that was trained without that group.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

from benchmarks import quality
from webdir.analysis.sections.section import SiteSections
from webdir.build import read_inputs, summarise_sites
from webdir.directory import purpose
from webdir.directory.model import Folder
from webdir.directory.purpose.comparison import Comparison
from webdir.directory.purpose.features import Features, candidates
from webdir.directory.purpose.filing import file_sections
from webdir.directory.purpose.proposals import Proposals
from webdir.directory.purpose.scorer import Scorer
from webdir.directory.purpose.vocabulary import Vocabulary
from webdir.options import Options
from webdir.text.embeddings import Embeddings

WEIGHTS = Path(purpose.__file__).with_name("weights.json")
DEPTH = 4
TOLERATED = 0.3
"""The target for a page that the key accepts in a topic, but that is not its site's main page there."""
DECOY, DECOY_WEIGHT = "decoy", 6
"""The title and weight of a page that only shares a word with a topic. Few of them come near to being filed."""

# More of these can only speak for a pair, or only against it. With so few groups, that keeps the trees from learning
# which group a pair comes from.
FOR = """named named_by_url named_on_other_kind names_narrower cues meant_like worded_like claim
names_part text_nearest likeness mutual_best topic_share topic_prominence prominence fit lead"""
AGAINST = """label_left_over is_discovered label_words rival_page rival_page_named rival_page_worded rival_topic
rival_shared_topic rival_topic_share"""


@dataclass
class Case:
    """A group of sites as one sort of user would bring it."""

    group: str
    name: str
    weight: float
    sites: list[SiteSections]
    comparison: Comparison


class UntranslatedVocabulary(Vocabulary):
    """With its English alone, as it is for sites in a language that it lacks."""

    def __init__(self) -> None:
        super().__init__()
        self.statements = [
            replace(
                statement,
                names={code: name for code, name in statement.names.items() if code == "en"},
                synonyms={"en": statement.synonyms.get("en", ())},
                cues=tuple(filter(str.isascii, statement.cues)),
            )
            for statement in self.statements
        ]

    def for_languages(self, languages: object) -> Vocabulary:
        return self


SHIPPED, UNTRANSLATED = Vocabulary(), UntranslatedVocabulary()


@cache
def key_topics(group: str) -> list[Any]:
    return list(quality.answer_key(group).topics.values())


@cache
def verdicts(group: str, url: str) -> np.ndarray:
    """A row for whether the page is its site's main one in each of the key's topics, and one for being accepted."""
    page, topics = quality.page_key(url), key_topics(group)
    return np.array([[page in topic.main for topic in topics], [topic.accepts(page) for topic in topics]])


def cases_of(group: str, sites: list[SiteSections], embed: Embeddings) -> Iterator[Case]:
    def case(name: str, weight: float, some: list[SiteSections], vocabulary: Vocabulary, embed: Any = None) -> Case:
        return Case(group, name, weight, some, Comparison(some, vocabulary, purpose.main_language(some), embed))

    default = case("default", 1, sites, SHIPPED)
    yield default
    yield case("embeddings", 1, sites, SHIPPED, embed)
    own_kinds = {kind for kinds in default.comparison.reader.kinds.own.values() for kind in kinds}
    without_own = Vocabulary(without_kinds=own_kinds)
    yield case("own kind unknown", 0.7, sites, without_own)
    yield case("own kind unknown, embeddings", 0.7, sites, without_own, embed)
    yield case("no vocabulary", 0.7, sites, Vocabulary(shipped=False))
    if sum(site.language != "en" for site in sites) > len(sites) / 2:
        yield case("no translations", 0.7, sites, UNTRANSLATED)
        yield case("no translations, embeddings", 0.7, sites, UNTRANSLATED, embed)
    chance = random.Random(group)
    for count in (2, 3, 5):
        yield case("", 0.5, chance.sample(sites, count), SHIPPED)
    for some in (sites, chance.sample(sites, 3), chance.sample(sites, 4)):
        yield case("", 0.7, [_with_gaps(site, group, chance) for site in some], SHIPPED)


def _with_gaps(site: SiteSections, group: str, chance: random.Random) -> SiteSections:
    """A small site that lacks its pages for some topics. It teaches that a site's best offer may still be wrong.

    A lost page leaves its label behind in that of an unrelated one, as in "Visa Card Payments".
    """
    lacking = [chance.random() < 0.3 for _ in key_topics(group)]
    accepted = {section: verdicts(group, section.url)[1] for section in site.sections if section.labels}
    unrelated = [section for section in accepted if section.is_crawled and not accepted[section].any()]
    kept = []
    for section in sorted(accepted, key=lambda section: -section.prominence)[: chance.choice([6, 12, 30])]:
        if not accepted[section][lacking].any():
            kept.append(section)
        elif unrelated:
            other = chance.choice(unrelated)
            text = " ".join(one.labels[0].text for one in (section, other, chance.choice(unrelated)))
            labels = [label._replace(text=text) for label in section.labels[:2]]
            kept.append(replace(section, url=other.url, title=DECOY, labels=labels, is_crawled=True))
    return replace(site, sections=kept or site.sections)


def examples_of(case: Case) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The features, target and weight of each pair on which the key has an opinion."""
    comparison = case.comparison
    proposals = Proposals(comparison)
    sections = [section for site in case.sites for section in site.sections]
    row_of = {section: row for row, section in enumerate(sections)}
    is_page = np.array([section.is_crawled for section in sections])
    is_main, is_accepted = np.stack([verdicts(case.group, one.url) & one.is_crawled for one in sections], axis=1)
    exemplars = np.array([row_of[section] for section in proposals.exemplars], int)
    members = [exemplars[(proposals.topics == topic) & is_page[exemplars]] for topic in range(len(proposals.held))]
    sites_with = sum(is_main[[row_of[section] for section in site.sections]].any(axis=0) for site in case.sites)
    matches = _match_topics(members, is_main, is_accepted, sites_with)

    found = []
    for site in case.sites:
        rows, topics, features = candidates(comparison, proposals, comparison.profile(site))
        found.append((rows + row_of[site.sections[0]], topics, np.stack(features, axis=1, dtype=np.float32).round(4)))
    rows, topics, values = map(np.concatenate, zip(*found, strict=True))
    features, matched = Features(*values.T), matches[topics]
    targets = np.maximum(is_main[rows, matched], TOLERATED * is_accepted[rows, matched]) * (matched >= 0)

    # The key lists only what three sites have. So a plausible topic of fewer sites that it lacks may well be right.
    is_small = np.array([len(own) < 3 or len(comparison.sites) < 5 for own in members])[topics]
    is_plausible = (features.is_discovered == 0) | ((features.likeness >= 0.35) & (features.prominence >= 0.85))
    is_judged = is_page[rows] & ~((matched < 0) & is_small & is_plausible)
    # Most pairs are plainly wrong. A fifth of those stands for them all.
    is_easy = (targets == 0) & (features.fit < 0.3)
    kept = is_judged & (~is_easy | (np.arange(len(rows)) % 5 == 0))
    weights = np.array([DECOY_WEIGHT if section.title == DECOY else 1 for section in sections])[rows]
    return values[kept], targets[kept], case.weight * np.where(is_easy, 5, weights)[kept]


def _match_topics(
    members: list[np.ndarray], is_main: np.ndarray, is_accepted: np.ndarray, sites_with: np.ndarray
) -> np.ndarray:
    """For each proposed topic, the key's topic that it comes closest to, or -1. Each is taken once, the best first."""
    offers = []
    for topic, rows in enumerate(members):
        if len(rows):
            recall, precision = is_main[rows].sum(axis=0) / np.maximum(sites_with, 1), is_accepted[rows].mean(axis=0)
            f1 = 2 * recall * precision / np.maximum(recall + precision, 1e-9)
            offers += [(-f1[keyed], topic, keyed) for keyed in np.flatnonzero(f1 > 0.2)]
    matches = np.full(len(members), -1)
    for _, topic, keyed in sorted(offers):
        if matches[topic] < 0 and keyed not in matches:
            matches[topic] = keyed
    return matches


def train(examples: Sequence[tuple[np.ndarray, np.ndarray, np.ndarray]]) -> dict[str, Any]:
    values, targets, weights = map(np.concatenate, zip(*examples, strict=True))
    # A pair with a target between 0 and 1 counts as right by that share, and as wrong by the rest.
    right, wrong = targets > 0, targets < 1
    directions = [(name in FOR.split()) - (name in AGAINST.split()) for name in Features._fields]
    model = HistGradientBoostingClassifier(
        max_iter=120,
        learning_rate=0.1,
        max_depth=DEPTH,
        min_samples_leaf=60,
        l2_regularization=10,
        max_features=0.3,
        max_bins=32,
        monotonic_cst=directions,
        early_stopping=False,
        random_state=0,
    )
    model.fit(
        np.concatenate([values[right], values[wrong]]),
        np.repeat([1, 0], [right.sum(), wrong.sum()]),
        np.concatenate([(weights * targets)[right], (weights * (1 - targets))[wrong]]),
    )
    # scikit-learn has no public way to its trees, so the copy is checked against its own predictions.
    trees = [_complete_tree(predictor.nodes) for (predictor,) in model._predictors]
    trained = {"features": Features._fields, "bias": round(model._baseline_prediction.item(), 4), "trees": trees}
    copied = Scorer(trained).chances(Features(*values[:2000].T))
    assert np.abs(copied - model.predict_proba(values[:2000])[:, 1]).mean() < 0.002
    return trained


def _complete_tree(nodes: np.ndarray) -> dict[str, list[float]]:
    """Level by level. A leaf above the last level is repeated on both sides of a split that makes no difference."""
    features, thresholds, level = [], [], [nodes[0]]
    for _ in range(DEPTH):
        below = []
        for node in level:
            features.append(int(node["feature_idx"]))
            thresholds.append(round(float(node["num_threshold"]), 5))
            below += [node, node] if node["is_leaf"] else [nodes[node["left"]], nodes[node["right"]]]
        level = below
    return {"features": features, "thresholds": thresholds, "leaves": [round(float(n["value"]), 4) for n in level]}


def as_published(folders: list[Folder]) -> list[dict[str, Any]]:
    published = []
    for folder in folders:
        pages = [{"url": entry.url, "confidence": entry.confidence} for entry in folder.entries]
        published.append({"name": folder.name, "pages": pages, "folders": as_published(folder.folders)})
    return published


def report_held_out(cases: list[Case], examples: list[Any]) -> None:
    rows, judged = [], []
    for group in quality.GROUPS:
        scorer = Scorer(train([own for case, own in zip(cases, examples, strict=True) if case.group != group]))
        for case in cases:
            if case.group == group and case.name:
                folders = purpose.folders_of(file_sections(case.comparison, scorer), case.sites)
                directory = {"folders": as_published(folders)}
                rows.append({"case": case.name, "group": group, **quality.score(group, directory)})
                judged += quality.judged_entries(group, directory) if case.name == "default" else []
    shown = ("topic_f1", "stray", "names", "parents")
    quality.print_table([{name: row[name] for name in ("case", "group", *shown)} for row in rows])
    means = []
    for name in dict.fromkeys(row["case"] for row in rows):
        for label, groups in (("first four", quality.FIRST_GROUPS), ("other eight", quality.FURTHER_GROUPS)):
            own = [row for row in rows if row["case"] == name and row["group"] in groups]
            if len(own) == len(groups):
                means.append({"case": name, "groups": label} | {n: f"{mean(row[n] for row in own):.3f}" for n in shown})
    quality.print_table(means)
    bands = []
    for low, high in ((0, 0.5), (0.5, 0.8), (0.8, 1.01)):
        right = [is_right for confidence, is_right in judged if low <= confidence < high]
        bands.append({"confidence from": low, "entries": len(right), "right": float(mean(right))})
    quality.print_table(bands)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the crawls here, and use those already there")
    parser.add_argument("--held-out", action="store_true", help="also measure on each group with it left out")
    arguments = parser.parse_args()
    if not (quality.SHARED / "sites").is_dir():
        parser.error(f"the sites to train on are not in {quality.SHARED / 'sites'}")
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        kept = arguments.keep or Path(scratch)
        inputs = read_inputs(Options(output=Path(scratch, "site"), cache=kept / ".cache", embeddings=True))
        cases: list[Case] = []
        for group in quality.GROUPS:
            summaries = summarise_sites([quality.store_of(group, kept)], inputs)
            cases += cases_of(group, [site.sections for site in summaries if site.sections], inputs.embed)
        examples = [examples_of(case) for case in cases]
        WEIGHTS.write_text(json.dumps(train(examples)).replace(' {"features"', '\n{"features"') + "\n")
        if arguments.held_out:
            report_held_out(cases, examples)


if __name__ == "__main__":
    main()
