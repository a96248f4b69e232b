"""A lesson in words: as a report, and as a rule file."""

import json
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from webdir.categories.dimensions import CATEGORIES, main_category
from webdir.categories.facts import MEASURES
from webdir.categories.rule import FORMAT, UNDECIDED, parse_category
from webdir.categories.tokens import squeeze
from webdir.errors import WebdirError
from webdir.urltools.output import printable
from webdir.urltools.senses.induction import Clause, Literal
from webdir.urltools.senses.learning import FOLDS, Lesson, Tally

SALIENCE = 399
"""Of the first clause: above the shipped rules that go by a URL's shape, below those that know its section."""


class Conclusion(NamedTuple):
    dimension: str
    category: str


def parse_conclusion(category: str) -> Conclusion | None:
    """No two dimensions share a category, so its name is enough."""
    if category == UNDECIDED:
        return None
    for dimension, categories in CATEGORIES.items():
        if main_category(category) in categories:
            parse_category(dimension, category, "--map")
            return Conclusion(dimension, category)
    known = ", ".join(name for categories in CATEGORIES.values() for name in categories)
    raise WebdirError(f"{category!r} is not a category (known: {known}, {UNDECIDED})")


def report(lesson: Lesson, spellings: Mapping[str, str]) -> Iterator[str]:
    yield f"Clauses, each with its precision on sites that it was not learned from ({FOLDS} folds):"
    for clause in lesson.theory.clauses:
        tests = (f"{'not ' * (not each.holds)}{_condition(each, spellings)}" for each in _in_order(clause))
        yield f"  {_figure(lesson.precision(clause)):16}{clause.sense} if {' and '.join(tests)}"
    yield f"  {'':16}{lesson.theory.default} otherwise"
    yield ""
    yield f"  {'precision':16}{'recall':16}sense"
    scores, baseline = lesson.scores, lesson.baseline
    for sense in scores.senses:
        yield f"  {_figure(scores.precision(sense)):16}{_figure(scores.recall(sense)):16}{sense}"
    yield ""
    yield f"Accuracy {scores.accuracy:.2f}, macro-F1 {scores.macro_f1:.2f}."
    yield f"Always answering with the commonest sense: {baseline.accuracy:.2f} and {baseline.macro_f1:.2f}."


def rule_tables(
    term: str,
    lesson: Lesson,
    conclusions: Mapping[str, Conclusion | None],
    spellings: Mapping[str, str],
    min_precision: float,
) -> list[str]:
    """The TOML of each clause that gives a category and has proved precise enough."""
    tables = []
    for rank, clause in enumerate(lesson.theory.clauses):
        if (conclusion := conclusions[clause.sense]) and lesson.is_proven(clause, min_precision):
            needs = [f"term = {_string(term)}"]
            needs += (_condition(each, spellings) for each in _in_order(clause) if each.holds)
            forbids = [_condition(each, spellings) for each in _in_order(clause) if not each.holds]
            name = f"sense-{squeeze(term)}-{clause.sense}-{rank + 1}"
            lines = [
                f"# Precision on sites that it was not learned from: {_figure(lesson.precision(clause))}",
                f"[rule.{_string(name)}]",
                f"if = {_all_of(needs)}",
                *([f"unless = {_all_of(forbids)}"] if forbids else []),
                f"then.{conclusion.dimension} = {_string(conclusion.category)}",
                f"salience = {SALIENCE - rank}",
            ]
            tables.append("\n".join(lines) + "\n")
    return tables


def rule_file(tables: list[str]) -> str:
    return "\n".join(["# Written by `webdir senses learn`.\n", f"format = {FORMAT}\n", *tables])


def _all_of(tests: list[str]) -> str:
    return "[" + ", ".join(f"{{ {test} }}" for test in tests) + "]"


def _in_order(clause: Clause) -> list[Literal]:
    return sorted(clause.literals, key=lambda literal: (not literal.holds, str(literal.predicate)))


def _condition(literal: Literal, spellings: Mapping[str, str]) -> str:
    key, value = literal.predicate
    if key in MEASURES:
        return f"{key} = {{ min = {value} }}"
    has_words = key.endswith(("term", "_start", "_end")) or key in ("title", "snippet")
    return f"{key} = {_string(spellings.get(str(value), str(value)) if has_words else str(value))}"


def _string(text: str) -> str:
    """JSON's escapes are TOML's too, and a pattern reads best with none."""
    if "\\" in text and "'" not in text and text.isprintable():
        return f"'{text}'"
    return printable(json.dumps(text, ensure_ascii=False))


def _figure(tally: Tally) -> str:
    return f"{tally.share:.2f} of {tally.total}" if tally.total else "untried"
