"""What a question asks for: its keywords, what it rules out, and which end of a range it means."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache
from itertools import dropwhile

from webdir.answers.knowledge import data_file, listed
from webdir.answers.lexicon import CONCEPTS, ROLES, Term, Terms, read_terms, terms_of
from webdir.answers.questions import Question, ValueType
from webdir.answers.values.found import LETTER, Part, any_of
from webdir.text.words import tidy

ASIDE_WEIGHT = 0.5
SYNONYM_MATCH = 0.85

_ASIDE = re.compile(r"\(([^()]*)\)")
_RULED_OUT = re.compile(
    rf"(?<!{LETTER}){any_of(CONCEPTS['excluding'])}([^(),;]*)|([^(),、;]*?){any_of(CONCEPTS['excluded'])}",
    re.IGNORECASE,
)
_OR = re.compile(rf"(?<!{LETTER}){any_of(CONCEPTS['or'])}|[・/]", re.IGNORECASE)


class Role(IntEnum):
    """In "First day of the summer school", "summer" is the topic, "first" a modifier, and the rest is weak."""

    WEAK = 0
    MODIFIER = 1
    TOPIC = 2


ROLE_WEIGHTS = {Role.WEAK: 0.3, Role.MODIFIER: 0.5, Role.TOPIC: 1.0}


@dataclass(frozen=True, slots=True)
class Keyword:
    """One word of a question, or several that it joins with "or"."""

    spellings: frozenset[str]
    concepts: frozenset[str]
    weight: float
    role: Role

    def match(self, terms: Terms) -> float:
        if not self.spellings.isdisjoint(terms.spellings):
            return 1.0
        # A "workshop" is not a "club", though either may be what a site is about.
        return SYNONYM_MATCH if (self.concepts & terms.concepts) - {"subject"} else 0.0


@dataclass(frozen=True, slots=True)
class Contrast:
    wanted: frozenset[str]
    unwanted: frozenset[str]
    is_stated: bool
    """False where the question says nothing, and is taken to mean the usual thing."""


@dataclass(frozen=True, slots=True)
class Query:
    question: Question
    keywords: tuple[Keyword, ...]
    terms: Terms
    """All that the question and its hints have."""
    hints: tuple[Terms, ...]
    ruled_out: frozenset[str]
    """Spellings."""
    contrasts: tuple[Contrast, ...]
    cues: frozenset[str]
    """The concepts that often stand near any value of its type."""
    part: Part
    """Which end of a range it asks for. `WHOLE` if it does not say."""

    def with_role(self, role: Role) -> list[Keyword]:
        return [keyword for keyword in self.keywords if keyword.role is role]

    def share_in(self, terms: Terms) -> float:
        """How much of the question a text has, from 0 to 1."""
        weights = [keyword.weight * ROLE_WEIGHTS[keyword.role] for keyword in self.keywords]
        matched = sum(weight * keyword.match(terms) for weight, keyword in zip(weights, self.keywords, strict=True))
        return matched / (sum(weights) or 1)

    def is_hinted_in(self, terms: Terms) -> bool:
        return any(hint.spellings <= terms.spellings for hint in self.hints)


@lru_cache(maxsize=1 << 8)
def query_of(question: Question) -> Query:
    text = tidy(question.ask)
    ruled_out = terms_of(" ".join(map(" ".join, _RULED_OUT.findall(text))))
    text = _RULED_OUT.sub(" ", text)
    keywords = list(_keywords(_ASIDE.sub(" ", text), 1.0))
    for aside in _ASIDE.findall(text):
        keywords += _keywords(aside, ASIDE_WEIGHT)
    hints = [terms_of(hint) for words in question.words for hint in re.split("[,、]", words)]
    asked = terms_of(text)
    terms = terms_of(" ; ".join([text, *question.words]))
    return Query(
        question=question,
        keywords=tuple(_without_repeats(keywords)),
        terms=terms,
        hints=tuple(hint for hint in hints if hint.terms),
        ruled_out=frozenset(term.spelling for term in ruled_out.terms if _role(term) is not Role.WEAK)
        - asked.spellings,
        contrasts=tuple(_contrasts(terms.concepts, question.type)),
        cues=_cues(question.type, asked.concepts),
        part=_part(asked.concepts),
    )


def _keywords(text: str, weight: float) -> Iterator[Keyword]:
    """The topics on both sides of an "or", as far as the next word of grammar, are one keyword."""
    runs: list[list[Term]] = [[]]
    choices: list[list[Term]] = []
    for number, side in enumerate(_OR.split(text)):
        terms = list(read_terms(side))
        if number:
            choices.append(runs[-1])
            terms = list(dropwhile(lambda term: term is None, terms))
        for term in terms:
            if term:
                runs[-1].append(term)
            else:
                runs.append([])
    for run in runs:
        topics = [term for term in run if _role(term) is Role.TOPIC]
        groups = [[term] for term in run]
        if topics and any(run is choice for choice in choices):
            groups = [topics, *([term] for term in run if term not in topics)]
        for group in groups:
            concepts = frozenset().union(*(term.concepts for term in group))
            spellings, role = frozenset(term.spelling for term in group), _role(group[0])
            if role is not Role.WEAK and concepts & ROLES["weak"]:
                # 初日 is "first" and "day", and a label that has only "day" does not have the word.
                yield Keyword(spellings, concepts & ROLES["weak"], weight, Role.WEAK)
                concepts -= ROLES["weak"]
            yield Keyword(spellings, concepts, weight, role)


def _without_repeats(keywords: list[Keyword]) -> list[Keyword]:
    """ "Notified of acceptance" says one thing twice, and a label need say it only once."""
    kept: list[Keyword] = []
    for keyword in keywords:
        for number, earlier in enumerate(kept):
            if earlier.concepts and earlier.concepts == keyword.concepts:
                kept[number] = replace(earlier, spellings=earlier.spellings | keyword.spellings)
                break
        else:
            kept.append(keyword)
    return kept


def _role(term: Term) -> Role:
    if not term.concepts or term.concepts - ROLES["weak"] - ROLES["modifiers"]:
        return Role.TOPIC
    return Role.WEAK if term.concepts <= ROLES["weak"] else Role.MODIFIER


def _contrasts(asked: frozenset[str], value_type: ValueType) -> Iterator[Contrast]:
    for contrast in CONCEPTS["contrast"]:
        if value_type not in listed(contrast.get("types", value_type)):
            continue
        among = frozenset(listed(contrast["among"]))
        usual = frozenset(listed(contrast.get("usual", "")))
        wanted = among & asked
        if usual == {"none"}:
            if not wanted:
                yield Contrast(frozenset(), among, is_stated=False)
        elif wanted or usual:
            yield Contrast(wanted or usual, among - (wanted or usual), is_stated=bool(wanted))


def _cues(value_type: ValueType, asked: frozenset[str]) -> frozenset[str]:
    for shape in data_file("shapes")["shape"] if value_type is ValueType.TEXT else ():
        if not asked.isdisjoint(listed(shape["asked_by"])):
            return frozenset(listed(shape["cues"]))
    return frozenset(listed(CONCEPTS["cues"][value_type]))


def _part(asked: frozenset[str]) -> Part:
    """ "When the first session ends" asks for an end, and "when the last one starts" for a start."""
    for start, end in (({"start"}, {"end"}), (ROLES["range_start"], ROLES["range_end"])):
        if asked & end:
            return Part.END
        if asked & start:
            return Part.START
    return Part.WHOLE
