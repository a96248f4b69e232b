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


class Share(NamedTuple):
    right: int
    total: int

    @property
    def ratio(self) -> float:
        return self.right / self.total if self.total else 0.0


@dataclass(frozen=True)
class Scores:
    answers: Sequence[tuple[str, str]]
    """The true sense and the answer, for each example."""

    @property
    def senses(self) -> list[str]:
        return [sense for sense, _ in Counter(truth for truth, _ in self.answers).most_common()]

    def precision(self, sense: str) -> Share:
        return _share_right(truth == sense for truth, answer in self.answers if answer == sense)

    def recall(self, sense: str) -> Share:
        return _share_right(answer == sense for truth, answer in self.answers if truth == sense)

    @property
    def accuracy(self) -> float:
        return _share_right(truth == answer for truth, answer in self.answers).ratio

    @property
    def macro_f1(self) -> float:
        return fmean(map(self._f1, self.senses))

    def _f1(self, sense: str) -> float:
        precision, recall = self.precision(sense), self.recall(sense)
        return 2 * recall.right / (precision.total + recall.total)


class LearnedSenses(NamedTuple):
    theory: Theory
    """Learned from all the cases."""
    scores: Scores
    baseline: Scores
    """Of always answering with the commonest sense."""
    trials: dict[Clause, list[tuple[Case, bool]]]
    """The unseen cases that a clause covered, in the folds that learned it too, and whether it was right."""

    def precision(self, clause: Clause) -> Share:
        return _share_right(right for _, right in self.trials.get(clause, ()))

    def is_proven(self, clause: Clause, min_precision: float) -> bool:
        if not min_precision:
            return True
        sites = {case.site for case, _ in self.trials.get(clause, ())}
        return len(sites) >= MIN_SITES and self.precision(clause).ratio >= min_precision


def agreed_cases(
    examples: Iterable[Example], term: str, rulebase: RuleBase, dimension: str = "bibliographic"
) -> list[Case]:
    """The examples on whose sense most agree, as predicates."""
    agreed = [example for example in examples if example.sense]
    if len(agreed) > MAX_EXAMPLES:
        raise WebdirError(f"there are more labelled examples than the limit of {MAX_EXAMPLES}")
    cases = []
    for example in sorted(agreed, key=lambda example: example.url):
        predicates = describe(example, term, rulebase, dimension)
        cases.append(Case(predicates, str(example.sense), parse_url(example.url).server.site))
    return cases


def learn(cases: Sequence[Case]) -> LearnedSenses:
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
        unseen = [case for case in cases if fold_of[case.site] == fold]
        for case in unseen:
            answers.append((case.sense, theory.sense_of(case.predicates)))
            baseline.append((case.sense, commonest))
            for clause in theory.clauses:
                if clause.covers(case.predicates):
                    trials[clause].append((case, clause.sense == case.sense))
    return LearnedSenses(induce(cases), Scores(answers), Scores(baseline), dict(trials))


def commonest_sense(cases: Iterable[Case]) -> str:
    return Counter(case.sense for case in cases).most_common(1)[0][0]


def _share_right(verdicts: Iterable[bool]) -> Share:
    counts = Counter(verdicts)
    return Share(counts[True], counts.total())
