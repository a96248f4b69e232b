"""Which kinds of site these are. "Code" is source code on a software site, and the law on a town's."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from webdir.directory.purpose.phrasebook import VAGUE, Phrasebook
from webdir.directory.purpose.section import SiteSections
from webdir.directory.purpose.vocabulary import EVERY_SITE

MIN_PROMINENCE = 0.75
FULL_FIT = 0.2
"""A kind fits fully if it knows this share of the labels that not every site has. Chance gives any kind some."""
MIN_FIT = 0.35
"""Below this, a kind's phrases would mostly be false friends, and discovery does better without them."""
ODD_ONE_OUT = 0.75
"""The fit that a site needs to be of a kind that the rest are not."""
BORROWED_LABELS = 15
"""One menu is little to go by, so each site is judged as if it also had this many of the whole set's labels."""

Kinds = Mapping[str, float]
"""The kinds that fit, and how well, up to 1."""


class _Votes(NamedTuple):
    kinds: Mapping[str, float]
    labels: int


def site_kinds(sites: list[SiteSections], phrasebooks: Mapping[str, Phrasebook]) -> tuple[Kinds, dict[str, Kinds]]:
    """Those of the whole set, and those of each site."""
    votes = {site.id: _votes(site, phrasebooks[site.language]) for site in sites}
    together: dict[str, float] = defaultdict(float)
    for voted in votes.values():
        for kind, count in voted.kinds.items():
            together[kind] += count / voted.labels / len(sites)

    usual = _fitting(together)

    def own(voted: _Votes) -> Kinds:
        shares = {
            kind: (voted.kinds.get(kind, 0) + BORROWED_LABELS * share) / (voted.labels + BORROWED_LABELS)
            for kind, share in together.items()
        }
        return {kind: fit for kind, fit in _fitting(shares).items() if kind in usual or fit >= ODD_ONE_OUT}

    return usual, {site: own(voted) for site, voted in votes.items()}


def _votes(site: SiteSections, phrasebook: Phrasebook) -> _Votes:
    """A label that every site may have speaks for no kind."""
    votes: dict[str, float] = defaultdict(float)
    labels = 0
    for label in dict.fromkeys(s.labels[0].text for s in site.sections if s.labels and s.prominence >= MIN_PROMINENCE):
        kinds = {match.phrase.kind for match in phrasebook.matches(label) if match.fit * match.phrase.weight > VAGUE}
        if EVERY_SITE not in kinds:
            labels += 1
            for kind in sorted(kinds):
                votes[kind] += 1 / len(kinds)
    return _Votes(votes, labels)


def _fitting(shares: Mapping[str, float]) -> Kinds:
    full = max([FULL_FIT, *shares.values()])
    return {kind: share / full for kind, share in shares.items() if share / full >= MIN_FIT}
