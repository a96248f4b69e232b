"""Learning a term's senses, and measuring what was learned on sites that it was not learned from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from webdir.categories.rulebase import RuleBase
from webdir.categories.url_parts import parse_url
from webdir.errors import WebdirError
from webdir.urltools.senses.examples import Example
from webdir.urltools.senses.induction import MIN_SITES, Case, Clause, Theory, induce
from webdir.urltools.senses.predicates import describe

FOLDS = 5
MAX_EXAMPLES = 10_000


class Tally(NamedTuple):
    right: int
    total: int

    @property
    def share(self) -> float:
        return self.right / self.total if self.total else 0.0


@dataclass(frozen=True)
class Scores:
    answers: Sequence[tuple[str, str]]
    """The true sense and the answer, for each example."""

    @property
    def senses(self) -> list[str]:
        return [sense for sense, _ in Counter(truth for truth, _ in self.answers).most_common()]

    def precision(self, sense: str) -> Tally:
        return _tally(truth == sense for truth, answer in self.answers if answer == sense)

    def recall(self, sense: str) -> Tally:
        return _tally(answer == sense for truth, answer in self.answers if truth == sense)

    @property
    def accuracy(self) -> float:
        return _tally(truth == answer for truth, answer in self.answers).share

    @property
    def macro_f1(self) -> float:
        tallies = ((self.precision(sense), self.recall(sense)) for sense in self.senses)
        return fmean(2 * recall.right / (precision.total + recall.total) for precision, recall in tallies)


class Lesson(NamedTuple):
    theory: Theory
    """Learned from all the cases."""
    scores: Scores
    baseline: Scores
    """Of always answering with the commonest sense."""
    trials: dict[Clause, list[tuple[Case, bool]]]
    """The unseen cases that a clause covered, in the folds that learned it too, and whether it was right."""

    def precision(self, clause: Clause) -> Tally:
        return _tally(right for _, right in self.trials.get(clause, ()))

    def is_proven(self, clause: Clause, min_precision: float) -> bool:
        sites = {case.site for case, _ in self.trials.get(clause, ())}
        return not min_precision or (len(sites) >= MIN_SITES and self.precision(clause).share >= min_precision)


def agreed_cases(
    examples: Iterable[Example], term: str, rulebase: RuleBase, dimension: str = "bibliographic"
) -> list[Case]:
    """The examples on whose sense most agree, as predicates."""
    agreed = sorted(
        ((example, sense) for example in examples if (sense := example.sense)), key=lambda pair: pair[0].url
    )
    if len(agreed) > MAX_EXAMPLES:
        raise WebdirError(f"there are more labelled examples than the limit of {MAX_EXAMPLES}")
    return [
        Case(describe(each, term, rulebase, dimension), sense, parse_url(each.url).server.site)
        for each, sense in agreed
    ]


def learn(cases: Sequence[Case]) -> Lesson:
    """Cross-validates by site: each case is answered by clauses that were learned without its site."""
    sites = Counter(case.site for case in cases)
    senses = {case.sense for case in cases}
    if len(sites) < FOLDS or len(senses) < 2:
        raise WebdirError(
            f"learning needs agreed examples of 2 senses from {FOLDS} sites, and has {len(senses)} from {len(sites)}:"
            " add labels with `webdir senses label`"
        )
    fold_of = {site: rank % FOLDS for rank, (site, _) in enumerate(sites.most_common())}
    answers, baseline = [], []
    trials = defaultdict(list)
    for fold in range(FOLDS):
        seen = [case for case in cases if fold_of[case.site] != fold]
        theory, commonest = induce(seen), commonest_sense(seen)
        for case in (case for case in cases if fold_of[case.site] == fold):
            answers.append((case.sense, theory.sense_of(case.predicates)))
            baseline.append((case.sense, commonest))
            for clause in theory.clauses:
                if clause.covers(case.predicates):
                    trials[clause].append((case, clause.sense == case.sense))
    return Lesson(induce(cases), Scores(answers), Scores(baseline), dict(trials))


def commonest_sense(cases: Iterable[Case]) -> str:
    return Counter(case.sense for case in cases).most_common(1)[0][0]


def _tally(verdicts: Iterable[bool]) -> Tally:
    counts = Counter(verdicts)
    return Tally(counts[True], counts.total())
