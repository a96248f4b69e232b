"""Train the scorer of the `purpose` method on the real sites in ../shared/sites, and write its weights.

    .venv/bin/python -m benchmarks.train_scorer [--keep DIR] [--held-out]

With --held-out it writes nothing, and prints each group's figures with a scorer that was trained without that group.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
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
from webdir.directory.purpose.proposals import first_guess
from webdir.directory.purpose.scorer import Scorer
from webdir.directory.purpose.standing import Standing
from webdir.directory.purpose.vocabulary import Vocabulary
from webdir.options import Options
from webdir.text.embeddings import Embeddings

WEIGHTS = Path(purpose.__file__).with_name("weights.json")
DEPTH = 4
TOLERATED = 0.3
"""The target for a page that the key accepts in a topic, but that is not its site's main page there."""

# More of these can only speak for a pair, or only against it. With so few groups, that keeps the trees from learning
# which group a pair comes from.
FOR = """named named_first named_by_url labels_agreeing named_jointly label_explained named_on_other_kind names_narrower
cues subheading spelled_like meant_like worded_like claim names_part listed_by_broader labels_nearest meaning_mean
address_mean text_nearest text_mean likeness mutual_best shared_parent topic_share topic_sites topic_prominence
prominence text_length fit lead"""
AGAINST = """beneath_topic is_discovered url_depth label_words has_number is_item rival_page rival_page_named
rival_page_worded rival_topic rival_topic_named rival_shared_topic rival_topic_share sites_have_both"""


@dataclass
class Case:
    """A group of sites as one sort of user would bring it."""

    group: str
    name: str
    weight: float
    sites: list[SiteSections]
    comparison: Comparison


class UntranslatedVocabulary(Vocabulary):
    def for_languages(self, languages: object) -> Vocabulary:
        return self


def cases_of(group: str, sites: list[SiteSections], embed: Embeddings) -> Iterator[Case]:
    def case(name: str, weight: float, some: list[SiteSections], vocabulary: Vocabulary, embed: Any = None) -> Case:
        return Case(group, name, weight, some, Comparison(some, vocabulary, purpose.main_language(some), embed))

    default = case("default", 1, sites, Vocabulary())
    yield default
    yield case("embeddings", 1, sites, Vocabulary(), embed)
    own_kinds = {kind for kinds in default.comparison.kinds.own.values() for kind in kinds}
    yield case("own kind unknown", 0.7, sites, Vocabulary(without_kinds=own_kinds))
    yield case("own kind unknown, embeddings", 0.7, sites, Vocabulary(without_kinds=own_kinds), embed)
    yield case("no vocabulary", 0.7, sites, Vocabulary(shipped=False))
    if any(site.language not in ("en", "ja") for site in sites[: len(sites) // 2]):
        yield case("no translations", 0.7, sites, UntranslatedVocabulary())
        yield case("no translations, embeddings", 0.7, sites, UntranslatedVocabulary(), embed)
    chance = random.Random(group)
    for count in (2, 3, 5):
        yield case("", 0.5, chance.sample(sites, count), Vocabulary())
    for some in (sites, chance.sample(sites, 3), chance.sample(sites, 4)):
        yield case("", 0.7, [_with_gaps(site, group, chance) for site in some], Vocabulary())


def _with_gaps(site: SiteSections, group: str, chance: random.Random) -> SiteSections:
    """A small site that lacks its pages for some topics. It teaches that a site's best offer may still be wrong.

    A lost page leaves its label behind in that of an unrelated one, as in "Visa Card Payments".
    """
    topics = list(quality.answer_key(group).topics.values())
    lacking = [topic for topic in topics if chance.random() < 0.3]
    pages = {section: quality.page_key(section.url) for section in site.sections if section.labels}
    unrelated = [one for one in pages if one.content and not any(topic.accepts(pages[one]) for topic in topics)]
    kept = []
    for section in sorted(pages, key=lambda section: -section.prominence)[: chance.choice([6, 12, 30])]:
        if not any(topic.accepts(pages[section]) for topic in lacking):
            kept.append(section)
        elif unrelated:
            other = chance.choice(unrelated)
            text = " ".join(one.labels[0].text for one in (section, other, chance.choice(unrelated)))
            labels = [label._replace(text=text) for label in section.labels[:2]]
            kept.append(replace(section, url=other.url, labels=labels, content=other.content))
    return replace(site, sections=kept or site.sections)


def examples_of(case: Case) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The features, target and weight of each pair on which the key has an opinion."""
    comparison = case.comparison
    standing = Standing(comparison, first_guess(comparison))
    key_topics = list(quality.answer_key(case.group).topics.values())
    pages = [quality.page_key(section.url) if section.content else "" for section in comparison.sections]
    is_page = np.array([bool(page) for page in pages])
    is_main = np.array([[page in topic.main for topic in key_topics] for page in pages])
    is_accepted = np.array([[bool(page) and topic.accepts(page) for topic in key_topics] for page in pages])
    members = [
        standing.rows[(standing.topics == topic) & is_page[standing.rows]] for topic in range(standing.topic_count)
    ]
    sites_with = sum(is_main[rows].any(axis=0) for rows in comparison.sites)
    matches = _match_topics(members, is_main, is_accepted, sites_with)

    found = [candidates(comparison, standing, site) for site in range(len(comparison.sites))]
    rows, topics = (np.concatenate([each[column] for each in found]) for column in (0, 1))
    values = np.concatenate([np.stack(features, axis=1, dtype=np.float32) for _, _, features in found]).round(4)
    features, matched = Features(*values.T), matches[topics]
    targets = np.maximum(is_main[rows, matched], TOLERATED * is_accepted[rows, matched]) * (matched >= 0)

    # The key lists only what three sites have. So a plausible topic of fewer sites that it lacks may well be right.
    is_small = np.array([len(own) < 3 or len(comparison.sites) < 5 for own in members])[topics]
    is_plausible = (features.is_discovered == 0) | ((features.labels_nearest >= 0.6) & (features.prominence >= 0.85))
    is_judged = is_page[rows] & ~((matched < 0) & is_small & is_plausible)
    # Most pairs are plainly wrong. A fifth of those stands for them all.
    is_easy = (targets == 0) & (features.fit < 0.3)
    kept = is_judged & (~is_easy | (np.arange(len(rows)) % 5 == 0))
    return values[kept], targets[kept], case.weight * np.where(is_easy, 5, 1)[kept]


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
        verdicts = [is_right for confidence, is_right in judged if low <= confidence < high]
        bands.append({"confidence from": low, "entries": len(verdicts), "right": float(mean(verdicts))})
    quality.print_table(bands)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the crawls here, and use those already there")
    parser.add_argument("--held-out", action="store_true", help="measure on each group with it left out")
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
        if arguments.held_out:
            report_held_out(cases, examples)
        else:
            WEIGHTS.write_text(json.dumps(train(examples)).replace(' {"features"', '\n{"features"') + "\n")


if __name__ == "__main__":
    main()
