"""Precision and coverage of the shipped rules, and of sense learning, on the labelled sets in ../shared/urls.

    python -m benchmarks.categories_accuracy

A third of the sites was set aside before any rule was written. Keep it so: never read its rows or its errors.
"""

import csv
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tldextract import TLDExtract

from webdir.categories import RuleBase
from webdir.categories.tokens import has_term
from webdir.categories.url_parts import parse_url
from webdir.urltools.senses import learning
from webdir.urltools.senses.examples import Example
from webdir.urltools.senses.induction import induce

URLS = Path(__file__).resolve().parents[2] / "shared" / "urls"
SETS = (
    ("search-hits", "bibliographic"),
    ("search-hits", "sphere"),
    ("wcxb", "bibliographic"),
    ("webkb", "bibliographic"),
    ("spheres", "sphere"),
    ("forms", "technological"),
)
TERMS = ("art", "pub", "bio", "cat")
PARTS = ("aside", "rest")

_split_host = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)


class Figures(NamedTuple):
    rows: int
    precision: float
    coverage: float
    waterfall: float
    called_form: float


def part_of(url: str) -> str:
    host = _split_host(url.lower())
    site = host.top_domain_under_public_suffix or host.domain or host.suffix
    return "rest" if zlib.crc32(site.encode()) % 3 else "aside"


def read_set(name: str, *parts: str) -> list[dict[str, str]]:
    with (URLS / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [row for row in rows if part_of(row["url"]) in parts]


def measure(rulebase: RuleBase, name: str, dimension: str, *parts: str) -> Figures:
    """From the URL alone. A finer type counts as its type, and `a|b` in the key allows either."""
    answers = [(rulebase.categorize(row["url"]), row[dimension]) for row in read_set(name, *parts)]
    labelled = [(getattr(answer, dimension), key.split("|")) for answer, key in answers if key]
    verdicts = [answer.partition("/")[0] in key for answer, key in labelled if answer]
    return Figures(
        rows=len(labelled),
        precision=sum(verdicts) / len(verdicts),
        coverage=len(verdicts) / len(labelled),
        waterfall=sum(answer.waterfall is not None for answer, _ in answers) / len(answers),
        called_form=sum(answer.technological == "form" for answer, _ in answers) / len(answers),
    )


def sense_cases(rulebase: RuleBase, term: str, *parts: str) -> list[learning.Case]:
    examples = [
        Example(row["url"], row["title"], row["snippet"], labels={"a": row["sense_a"], "b": row["sense_b"]})
        for row in read_set("senses", *parts)
        if row["term"] == term and has_term(parse_url(row["url"]).steps, term)
    ]
    return learning.agreed_cases(examples, term, rulebase)


def scores_aside(rulebase: RuleBase, term: str) -> tuple[learning.Scores, learning.Scores]:
    """Of clauses learned from the rest, and of the rest's commonest sense."""
    seen, unseen = sense_cases(rulebase, term, "rest"), sense_cases(rulebase, term, "aside")
    theory, commonest = induce(seen), learning.commonest_sense(seen)
    return (
        learning.Scores([(case.sense, theory.sense_of(case.predicates)) for case in unseen]),
        learning.Scores([(case.sense, commonest) for case in unseen]),
    )


def report(rulebase: RuleBase) -> Iterator[str]:
    yield "set          dimension      part    rows  precision  coverage  waterfall  called form"
    for name, dimension in SETS:
        for part, parts in (*((part, [part]) for part in PARTS), ("all", PARTS)):
            figures = "{:5}  {:9.3f}  {:8.3f}  {:9.3f}  {:11.3f}".format(*measure(rulebase, name, dimension, *parts))
            yield f"{name:13}{dimension:15}{part:7}{figures}"
    yield ""
    yield "term  tried on       cases  accuracy  macro-F1  commonest sense's accuracy and macro-F1"
    for term in TERMS:
        learned = learning.learn(sense_cases(rulebase, term, *PARTS))
        trials = {"aside": scores_aside(rulebase, term), "all, in folds": (learned.scores, learned.baseline)}
        for trial, (scores, baseline) in trials.items():
            figures = f"{len(scores.answers):5}  {scores.accuracy:8.3f}  {scores.macro_f1:8.3f}"
            yield f"{term:6}{trial:15}{figures}  {baseline.accuracy:.3f}  {baseline.macro_f1:.3f}"


if __name__ == "__main__":
    if not URLS.is_dir():
        sys.exit(f"The labelled sets are not at {URLS}.")
    print(*report(RuleBase.load()), sep="\n")
