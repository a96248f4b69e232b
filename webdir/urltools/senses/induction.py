"""Inducing clauses from examples: FOIL's covering loop, with a beam search for each clause."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from webdir.urltools.senses.predicates import Predicate

MIN_SITES = 3
"""A predicate or a clause that holds on fewer sites describes those sites, not the term."""
MAX_LITERALS = 3
BEAM_WIDTH = 5
PRIOR_WEIGHT = 3
"""The m of the m-estimate. The prior is the same for each sense, or a rare one would never get a clause."""
MIN_PRECISION = 0.5
LITERAL_COST = 0.03
"""What a literal must add to a clause's estimated precision."""
CHANCE_COST = 0.06
"""An extra cost for a negated or incidental literal. There are so many of these that some fit by chance."""
COMMON_SHARE = 0.1
"""A predicate is tried negated only if it holds for this share of the cases. Lacking a rare one means nothing."""


class Case(NamedTuple):
    predicates: frozenset[Predicate]
    sense: str
    site: str


class Literal(NamedTuple):
    predicate: Predicate
    holds: bool


class Clause(NamedTuple):
    sense: str
    literals: frozenset[Literal]

    def covers(self, predicates: frozenset[Predicate]) -> bool:
        return all((literal.predicate in predicates) == literal.holds for literal in self.literals)


class Theory(NamedTuple):
    clauses: list[Clause]
    """The first that covers a case answers for it."""
    default: str

    def sense_of(self, predicates: frozenset[Predicate]) -> str:
        return next((clause.sense for clause in self.clauses if clause.covers(predicates)), self.default)


def induce(cases: Sequence[Case]) -> Theory:
    """Takes the best clause for any sense, sets aside the cases that it covers, and goes on with the rest."""
    search = _Search(cases)
    of_sense = dict.fromkeys(sorted({case.sense for case in cases}), 0)
    for position, case in enumerate(cases):
        of_sense[case.sense] |= 1 << position

    left = search.everything
    clauses = []
    while True:
        candidates: dict[str, _Candidate] = {}
        for sense, members in of_sense.items():
            candidate = search.best(left & members, left & ~members, prior=1 / len(of_sense))
            if candidate:
                candidates[sense] = candidate
        if not candidates:
            break
        best_sense = max(candidates, key=lambda sense: candidates[sense].score)
        clauses.append(Clause(best_sense, candidates[best_sense].literals))
        left &= ~candidates[best_sense].covered

    def likelihood(sense: str) -> float:
        return search.count_sites(left & of_sense[sense]) + PRIOR_WEIGHT * of_sense[sense].bit_count() / len(cases)

    return Theory(clauses, max(of_sense, key=likelihood))


class _Candidate(NamedTuple):
    literals: frozenset[Literal]
    covered: int
    score: float


class _Search:
    """A set of cases is an integer with a bit for each."""

    def __init__(self, cases: Sequence[Case]) -> None:
        self.everything = (1 << len(cases)) - 1
        holders: defaultdict[Predicate, int] = defaultdict(int)
        on_site: defaultdict[str, int] = defaultdict(int)
        for position, case in enumerate(cases):
            on_site[case.site] |= 1 << position
            for predicate in case.predicates:
                holders[predicate] |= 1 << position
        self._on_other_sites = [self.everything & ~on_site[case.site] for case in cases]
        # Of literals that cover the same cases the first is taken, so the order must not be left to hashing.
        self._literals: dict[Literal, int] = {}
        for predicate, covered in sorted(holders.items(), key=lambda item: (len(str(item[0].value)), str(item[0]))):
            if covered != self.everything and self._is_general(covered):
                self._literals[Literal(predicate, True)] = covered
                if covered.bit_count() >= COMMON_SHARE * len(cases):
                    self._literals[Literal(predicate, False)] = self.everything & ~covered

    def best(self, positive: int, negative: int, prior: float) -> _Candidate | None:
        """Grows clauses by FOIL's gain, and keeps the one whose estimated precision is worth most after its costs."""
        candidates = []
        beam: list[tuple[frozenset[Literal], int]] = [(frozenset(), self.everything)]
        for _ in range(MAX_LITERALS):
            beam = self._specialise(beam, positive, negative)
            for literals, covered in beam:
                # A site's pages are alike, so together they are one piece of evidence.
                right, wrong = self.count_sites(covered & positive), self.count_sites(covered & negative)
                precision = (right + PRIOR_WEIGHT * prior) / (right + wrong + PRIOR_WEIGHT)
                by_chance = sum(not literal.holds or literal.predicate.is_incidental for literal in literals)
                score = precision - LITERAL_COST * (len(literals) - 1) - CHANCE_COST * by_chance
                if score > MIN_PRECISION:
                    candidates.append(_Candidate(literals, covered, score))
        return max(candidates, key=lambda candidate: candidate.score, default=None)

    def _specialise(
        self, beam: list[tuple[frozenset[Literal], int]], positive: int, negative: int
    ) -> list[tuple[frozenset[Literal], int]]:
        gains: dict[int, tuple[float, frozenset[Literal]]] = {}
        for literals, before in beam:
            for literal, holders in self._literals.items():
                after = before & holders
                if after in gains or (after & positive).bit_count() < MIN_SITES:
                    continue
                gain = _foil_gain(before, after, positive, negative)
                if gain > 0:
                    gains[after] = gain, literals | {literal}
        ranked = sorted(gains, key=lambda covered: -gains[covered][0])
        general = (covered for covered in ranked if self._is_general(covered & positive))
        return [(gains[covered][1], covered) for covered in islice(general, BEAM_WIDTH)]

    def _is_general(self, covered: int) -> bool:
        return self.count_sites(covered) >= MIN_SITES

    def count_sites(self, covered: int) -> int:
        count = 0
        while covered:
            covered &= self._on_other_sites[covered.bit_length() - 1]
            count += 1
        return count


def _foil_gain(before: int, after: int, positive: int, negative: int) -> float:
    """The positive cases that a literal keeps, times the information that it adds about each."""

    def information(covered: int) -> float:
        return math.log2((covered & positive).bit_count() / (covered & (positive | negative)).bit_count())

    return (after & positive).bit_count() * (information(after) - information(before))
