"""Measure the table of answers on the groups of real sites that have questions, and fit its weights.

    .venv/bin/python benchmarks/answers.py [GROUP...] [--keep DIR] [--write]

It prints the figures with the shipped weights, and with weights that were fitted without the group that is scored.
With --write, it fits the weights on all the groups and saves them in webdir/answers/knowledge/weights.toml.
"""

import argparse
import csv
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tomlkit
from quality import SHARED, crawl_group
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from webdir import build, urls
from webdir.analysis.page_reader import PageReader
from webdir.answers.choice import MAX_RIVALS, Candidate, is_sure, ranked
from webdir.answers.keywords import query_of
from webdir.answers.knowledge import data_file
from webdir.answers.questions import Question, ValueType, read_questions
from webdir.answers.site_reading import SiteReading
from webdir.answers.site_text import site_texts
from webdir.answers.statement_features import Features, features_of
from webdir.answers.statements import Statement
from webdir.answers.values import same_value
from webdir.options import Options

GROUPS = ("conferences", "courses", "ja-events", "labs")
WEIGHTS_FILE = Path(__file__).resolve().parents[1] / "webdir/answers/knowledge/weights.toml"
PULL_TO_PRIOR = 2.0
"""There are few examples, so a weight moves from its prior only where many of them agree."""
ROUNDS = 3
BANDS = (0.9, 0.7, 0.0)

Weights = dict[str, float]


@dataclass
class Example:
    """One cell of an answer key, with all that the site offers for it."""

    group: str
    question: Question
    accepted: list[str]
    statements: list[Statement]
    features: list[Features]

    @property
    def kind(self) -> str:
        return "text" if self.question.type is ValueType.TEXT else "typed"

    def candidates(self, weights: Weights) -> list[Candidate]:
        return ranked(self.statements, self.features, self.question.type, weights)

    def is_right(self, candidate: Candidate) -> bool:
        return any(same_value(value, candidate.statement.found.value, self.question.type) for value in self.accepted)


def read_examples(group: str, store: Path) -> Iterator[Example]:
    folder = SHARED / "sites" / group
    questions = read_questions(folder / "questions.toml")
    with (folder / "answers.tsv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        key = {(row["question"], urls.page_key(row["site"])): row["answers"] for row in rows}

    inputs = build.read_inputs(Options(output=store.parent / "no-site"))
    sites = build.summarise_sites([store], inputs)
    folders = build.add_passages(build.draft_folders(sites, inputs), sites, inputs)
    directory = build.finish_directory(folders, sites, inputs).directory
    starts = {site.id: urls.page_key(site.site.start[0]) for site in sites}
    started = time.process_time()
    with PageReader() as reader:
        for site in site_texts(sites, directory, questions, reader):
            reading = SiteReading(site)
            for question in questions:
                answers = key[question.id, starts[site.id]]
                if answers != "?":
                    statements = reading.statements(query_of(question))
                    features = features_of(statements, query_of(question), reading)
                    yield Example(group, question, [] if answers == "-" else answers.split("|"), statements, features)
    print(f"{group}: {(time.process_time() - started) / len(sites):.2f} s of CPU a site, {len(questions)} questions")


def fit(examples: list[Example]) -> Weights:
    """The weights that make the right values likeliest, or no value where the site does not say."""
    weights = weights_in("prior")
    names, prior = list(weights), np.array(list(weights.values()))
    # Which statement stands for a value depends on the weights, so the two are settled in turn.
    for _ in range(ROUNDS):
        choices = []
        for example in examples:
            candidates = example.candidates(weights)[: 2 * MAX_RIVALS]
            rows = [[candidate.features.get(name, 0) for name in names] for candidate in candidates]
            is_right = [example.is_right(candidate) for candidate in candidates]
            choices.append((np.array([*rows, [0] * len(names)]), np.array([*is_right, not any(is_right)])))
        fitted = minimize(_loss, prior, args=(prior, choices), jac=True, method="L-BFGS-B").x
        weights = {name: round(float(weight), 2) for name, weight in zip(names, fitted, strict=True)}
    return weights


def _loss(weights: np.ndarray, prior: np.ndarray, choices: list) -> tuple[float, np.ndarray]:
    loss = PULL_TO_PRIOR / 2 * np.sum((weights - prior) ** 2)
    gradient = PULL_TO_PRIOR * (weights - prior)
    for rows, is_right in choices:
        scores = rows @ weights
        loss += logsumexp(scores) - logsumexp(scores[is_right])
        gradient += softmax(scores) @ rows - softmax(scores[is_right]) @ rows[is_right]
    return loss, gradient


def weights_in(column: str) -> Weights:
    return {name: weights[column] for name, weights in data_file("weights").items()}


def tally(examples: list[Example], weights: Weights) -> Counter:
    counts: Counter = Counter()
    for example in examples:
        counts["stated"] += bool(example.accepted)
        for best in example.candidates(weights)[:1]:
            if is_sure(best, example.question):
                band = next(band for band in BANDS if best.confidence >= band)
                counts.update(["given", ("given", band)])
                counts.update(["right", ("right", band)] * example.is_right(best))
    return counts


def report(name: str, counts: Counter) -> None:
    precision, recall = counts["right"] / (counts["given"] or 1), counts["right"] / (counts["stated"] or 1)
    bands = ", ".join(f"from {band}: {counts['right', band]}/{counts['given', band]}" for band in BANDS)
    figures = f"{counts['stated']:3} stated {counts['given']:3} given {counts['right']:3} right"
    print(f"{name:28} {figures}  precision {precision:.2f} recall {recall:.2f}  right by confidence {bands}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="*", metavar="GROUP", default=GROUPS, help=f"of {', '.join(GROUPS)}")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the crawls here, and use those already there")
    parser.add_argument("--write", action="store_true", help="save the weights that fit all the groups")
    arguments = parser.parse_args()
    examples: list[Example] = []
    with tempfile.TemporaryDirectory() as scratch:
        for group in arguments.groups:
            folder = (arguments.keep or Path(scratch)) / group
            store = folder / "crawl.sqlite" if (folder / "site").exists() else crawl_group(group, folder)
            examples += read_examples(group, store)

    document = tomlkit.parse(WEIGHTS_FILE.read_text(encoding="utf-8"))
    for kind in ("typed", "text"):
        of_kind = [example for example in examples if example.kind == kind]
        weights = fit(of_kind) if arguments.write else weights_in(kind)
        report(f"{kind}, prior weights", tally(of_kind, weights_in("prior")))
        report(f"{kind}, shipped weights", tally(of_kind, weights))
        total: Counter = Counter()
        for group in dict.fromkeys(example.group for example in of_kind):
            left_out = [example for example in of_kind if example.group == group]
            counts = tally(left_out, fit([example for example in of_kind if example.group != group]))
            report(f"  {group} left out", counts)
            total += counts
        report(f"{kind}, each group left out", total)
        for name, weight in weights.items():
            document[name][kind] = weight
    if arguments.write:
        WEIGHTS_FILE.write_text(tomlkit.dumps(document), encoding="utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main())
