"""What a question asks for: its keywords, what it rules out, and which end of a range it means."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from webdir.answers.knowledge import listed
from webdir.answers.lexicon import CONCEPTS, ROLES, Term, Terms, read_terms, terms_of
from webdir.answers.questions import Question
from webdir.answers.values.found import LETTER, Part, any_of
from webdir.text.words import tidy

WEAK_WEIGHT = 0.3
ASIDE_WEIGHT = 0.5
SYNONYM_MATCH = 0.85

_ASIDE = re.compile(r"\(([^()]*)\)")
_RULED_OUT = re.compile(
    rf"(?<!{LETTER}){any_of(CONCEPTS['excluding'])}([^(),;]*)|([^(),、;]*?){any_of(CONCEPTS['excluded'])}",
    re.IGNORECASE,
)
_OR = re.compile(rf"(?<!{LETTER}){any_of(CONCEPTS['or'])}|[・/]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Keyword:
    """One word of a question, or several that it joins with "or"."""

    spellings: frozenset[str]
    concepts: frozenset[str]
    weight: float
    is_weak: bool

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
        keywords=tuple(dict.fromkeys(keywords)),
        terms=terms,
        hints=tuple(hint for hint in hints if hint.terms),
        ruled_out=frozenset(term.spelling for term in ruled_out.terms if not _is_weak(term)) - asked.spellings,
        contrasts=tuple(_contrasts(terms.concepts)),
        cues=frozenset(listed(CONCEPTS["cues"][question.type])),
        part=_part(asked.concepts),
    )


def _keywords(text: str, weight: float) -> Iterator[Keyword]:
    """The words on both sides of an "or", as far as the next word of grammar, are one keyword."""
    groups: list[list[Term]] = []
    for number, side in enumerate(_OR.split(text)):
        terms = list(read_terms(side))
        if number and groups:
            while terms and terms[0] is None:
                terms.pop(0)
            while terms and terms[0] is not None:
                groups[-1].append(terms[0])
                terms.pop(0)
        last_run: list[Term] = []
        if number < len(_OR.findall(text)):
            while terms and terms[-1] is not None:
                last_run.append(terms[-1])
                terms.pop()
        groups += [[term] for term in terms if term]
        if last_run:
            groups.append(last_run)
    for group in groups:
        strong = [term for term in group if not _is_weak(term)]
        chosen = strong or group
        spellings = frozenset(term.spelling for term in chosen)
        concepts = frozenset().union(*(term.concepts for term in chosen))
        yield Keyword(spellings, concepts, weight if strong else weight * WEAK_WEIGHT, not strong)


def _is_weak(term: Term) -> bool:
    return bool(term.concepts) and term.concepts <= ROLES["weak"]


def _contrasts(asked: frozenset[str]) -> Iterator[Contrast]:
    for contrast in CONCEPTS["contrast"]:
        among = frozenset(listed(contrast["among"]))
        usual = frozenset(listed(contrast.get("usual", "")))
        wanted = among & asked
        if usual == {"none"}:
            if not wanted:
                yield Contrast(frozenset(), among, is_stated=False)
        elif wanted or usual:
            yield Contrast(wanted or usual, among - (wanted or usual), is_stated=bool(wanted))


def _part(asked: frozenset[str]) -> Part:
    """ "When the first session ends" asks for an end, and "when the last one starts" for a start."""
    for start, end in (({"start"}, {"end"}), (ROLES["range_start"], ROLES["range_end"])):
        if asked & end:
            return Part.END
        if asked & start:
            return Part.START
    return Part.WHOLE
