"""Learned clauses as text: a report for people, and a rule file."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from webdir.categories.dimensions import CATEGORIES, main_category
from webdir.categories.facts import MEASURES
from webdir.categories.rule import FORMAT, UNDECIDED, parse_category
from webdir.categories.tokens import squeeze
from webdir.errors import WebdirError
from webdir.helpers.toml_tables import toml_value
from webdir.urltools.printing import printable
from webdir.urltools.senses.induction import Clause, Literal
from webdir.urltools.senses.learning import FOLDS, LearnedSenses, Share

SALIENCE = 399
"""Of the first clause: above the shipped rules that go by a URL's shape, below those that know its section."""

_KEYS_WITH_WORDS = ("term", "name_term", "directory_term", "name_start", "name_end", "title", "snippet")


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


def report(learned: LearnedSenses, spellings: Mapping[str, str]) -> Iterator[str]:
    yield f"Clauses, each with its precision on sites that it was not learned from ({FOLDS} folds):"
    for clause in learned.theory.clauses:
        tests = []
        for literal in _in_order(clause):
            condition = _condition(literal, spellings)
            tests.append(condition if literal.holds else f"not {condition}")
        yield f"  {_figure(learned.precision(clause)):16}{clause.sense} if {' and '.join(tests)}"
    yield f"  {'':16}{learned.theory.default} otherwise"
    yield ""
    yield f"  {'precision':16}{'recall':16}sense"
    scores, baseline = learned.scores, learned.baseline
    for sense in scores.senses:
        yield f"  {_figure(scores.precision(sense)):16}{_figure(scores.recall(sense)):16}{sense}"
    yield ""
    yield f"Accuracy {scores.accuracy:.2f}, macro-F1 {scores.macro_f1:.2f}."
    yield f"Always answering with the commonest sense: {baseline.accuracy:.2f} and {baseline.macro_f1:.2f}."


def rule_tables(
    term: str,
    learned: LearnedSenses,
    conclusions: Mapping[str, Conclusion | None],
    spellings: Mapping[str, str],
    min_precision: float,
) -> list[str]:
    """The TOML of each clause that gives a category and has proved precise enough."""
    tables = []
    for rank, clause in enumerate(learned.theory.clauses):
        conclusion = conclusions[clause.sense]
        if not conclusion or not learned.is_proven(clause, min_precision):
            continue
        needs = [f"term = {_string(term)}"]
        forbids: list[str] = []
        for literal in _in_order(clause):
            tests = needs if literal.holds else forbids
            tests.append(_condition(literal, spellings))
        name = f"sense-{squeeze(term)}-{clause.sense}-{rank + 1}"
        lines = [
            f"# Precision on sites that it was not learned from: {_figure(learned.precision(clause))}",
            f"[rule.{_string(name)}]",
            f"if = {_all_of(needs)}",
        ]
        if forbids:
            lines.append(f"unless = {_all_of(forbids)}")
        lines.append(f"then.{conclusion.dimension} = {_string(conclusion.category)}")
        lines.append(f"salience = {SALIENCE - rank}")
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
    text = str(value)
    if key in _KEYS_WITH_WORDS:
        text = spellings.get(text, text)
    return f"{key} = {_string(text)}"


def _string(text: str) -> str:
    """A TOML string. A regular expression goes in single quotes, where its backslashes are not doubled."""
    if "\\" in text and "'" not in text and text.isprintable():
        return f"'{text}'"
    return printable(toml_value(text))


def _figure(share: Share) -> str:
    return f"{share.ratio:.2f} of {share.total}" if share.total else "untried"
