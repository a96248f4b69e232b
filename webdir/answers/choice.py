"""Choosing a site's answer among its statements, or none.

Each statement's score is a weighted sum of its features. Statements of the same value stand together, and the values
compete with one another and with "the site does not say", whose score is 0. A value's confidence is its share in that
softmax, so it is low both where nothing fits and where two values fit equally well.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from webdir.answers.cell import Answer
from webdir.answers.keywords import query_of
from webdir.answers.knowledge import data_file
from webdir.answers.questions import Question, ValueType
from webdir.answers.site_reading import SiteReading
from webdir.answers.site_text import SiteText
from webdir.answers.statement_features import Features, features_of
from webdir.answers.statements import Statement
from webdir.answers.values import identity
from webdir.page.content import Text

MIN_CONFIDENCE = 0.5
MIN_TEXT_CONFIDENCE = 0.3
"""Several passages may give the same answer in other words, and each then has only a part of the confidence."""
AGREEMENT_MARGIN = 2.5
"""A statement supports a better one of the same value if its score is at most this much lower."""
MAX_RIVALS = 12
MAX_CONFIDENCE = 0.99


@dataclass(frozen=True, slots=True)
class Candidate:
    """A value, with its best statement."""

    statement: Statement
    features: Features
    score: float
    confidence: float = 0.0


def answer_site(site: SiteText, questions: Sequence[Question]) -> list[Answer]:
    """The answers that the given pages hold. A question has none where no value is sure enough."""
    reading = SiteReading(site)
    answers = [best_answer(reading, question, candidates_for(reading, question)) for question in questions]
    return [answer for answer in answers if answer]


def best_answer(reading: SiteReading, question: Question, candidates: Sequence[Candidate]) -> Answer | None:
    if not candidates or not is_sure(candidates[0], question):
        return None
    return answer_from(candidates[0].statement, question, reading.site.id, candidates[0].confidence)


def is_sure(candidate: Candidate, question: Question) -> bool:
    return candidate.confidence >= (MIN_TEXT_CONFIDENCE if question.type is ValueType.TEXT else MIN_CONFIDENCE)


def candidates_for(reading: SiteReading, question: Question) -> list[Candidate]:
    query = query_of(question)
    statements = reading.statements(query)
    return ranked(statements, features_of(statements, query, reading), question.type, weights_for(question.type))


def weights_for(value_type: ValueType) -> dict[str, float]:
    column = "text" if value_type is ValueType.TEXT else "typed"
    return {name: weights[column] for name, weights in data_file("weights").items()}


def ranked(
    statements: Sequence[Statement], described: Sequence[Features], value_type: ValueType, weights: Mapping[str, float]
) -> list[Candidate]:
    """One candidate for each value, the likeliest first."""
    by_value: dict[str, list[Candidate]] = defaultdict(list)
    for statement, features in zip(statements, described, strict=True):
        score = _score(features, weights)
        by_value[identity(statement.shape or statement.found.value, value_type)].append(
            Candidate(statement, features, score)
        )

    candidates = []
    for same in by_value.values():
        best = max(same, key=lambda candidate: candidate.score)
        pages = {other.statement.page for other in same if other.score >= best.score - AGREEMENT_MARGIN}
        agreement = min(math.log(len(pages)), 2)
        score = best.score + weights["agreement"] * agreement
        candidates.append(Candidate(best.statement, best.features | {"agreement": agreement}, score))
    candidates.sort(key=lambda candidate: -candidate.score)
    total = 1 + sum(math.exp(candidate.score) for candidate in candidates[:MAX_RIVALS])
    return [Candidate(one.statement, one.features, one.score, math.exp(one.score) / total) for one in candidates]


def scored_statements(reading: SiteReading, question: Question) -> list[Statement]:
    """The best statement of each value, the likeliest first."""
    return [candidate.statement for candidate in candidates_for(reading, question)]


def _score(features: Features, weights: Mapping[str, float]) -> float:
    return sum(weights[name] * amount for name, amount in features.items())


def answer_from(statement: Statement, question: Question, site: str, confidence: float) -> Answer:
    found, quote = statement.found, statement.quote
    headings = (*statement.passage.trail[-1:], statement.column)
    return Answer(
        question=question.id,
        site=site,
        value=found.value,
        currency=found.currency,
        quote=Text(quote.text.replace("\n", " "), quote.marks),
        context=tuple(heading for heading in headings if heading not in quote.text),
        url=statement.page.url,
        link=statement.passage.link(statement.page.url),
        confidence=min(confidence, MAX_CONFIDENCE),
        is_year_inferred=found.is_inferred and question.type is ValueType.DATE,
    )
