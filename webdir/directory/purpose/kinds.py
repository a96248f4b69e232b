"""Which kinds of site these are. "Code" is source code on a software site, and the law on a town's."""

from collections import defaultdict
from collections.abc import Mapping

from webdir.analysis.sections.section import SiteSections
from webdir.directory.purpose.phrasebook import VAGUE, Phrasebook
from webdir.directory.purpose.vocabulary import EVERY_SITE

MIN_PROMINENCE = 0.75
ROUNDS = 4
"""Of voting, each by the result of the one before."""
FULL_FIT = 0.2
"""A kind fits fully if it knows this share of the labels that not every site has. Chance gives any kind some."""
MIN_FIT = 0.45
"""Below this, a kind's phrases would mostly be false friends, and discovery does better without them."""
SHORT_MENU = 2
"""Added to each site's labels, so that the only odd label of one short menu does not decide for the whole set."""
ODD_ONE_OUT = 0.75
"""The fit that a site needs to be of a kind that the rest are not."""
BORROWED_LABELS = 15
"""One menu is little to go by, so each site is judged as if it also had this many of the whole set's labels."""

Kinds = Mapping[str, float]
"""The kinds that fit, and how well, up to 1."""


_Menu = list[set[str]]
"""For each label that not every site may have, the kinds that know it."""


def site_kinds(sites: list[SiteSections], phrasebooks: Mapping[str, Phrasebook]) -> tuple[Kinds, dict[str, Kinds]]:
    """Those of the whole set, and those of each site."""
    menus = {site.id: _menu(site, phrasebooks[site.language]) for site in sites}
    together: dict[str, float] = defaultdict(lambda: 1)
    for _ in range(ROUNDS):
        before, together = together, defaultdict(float)
        for menu in menus.values():
            for kind, count in _votes(menu, before).items():
                together[kind] += count / (len(menu) + SHORT_MENU) / len(sites)
    usual = _fitting(together)

    def own(menu: _Menu) -> Kinds:
        votes = _votes(menu, together)
        shares = {
            kind: (votes.get(kind, 0) + BORROWED_LABELS * share) / (len(menu) + BORROWED_LABELS)
            for kind, share in together.items()
        }
        return {kind: fit for kind, fit in _fitting(shares).items() if kind in usual or fit >= ODD_ONE_OUT}

    return usual, {site: own(menu) for site, menu in menus.items()}


def _menu(site: SiteSections, phrasebook: Phrasebook) -> _Menu:
    labels = dict.fromkeys(s.labels[0].text for s in site.sections if s.labels and s.prominence >= MIN_PROMINENCE)
    known = (
        {match.phrase.kind for match in phrasebook.matches(label) if match.fit * match.phrase.weight > VAGUE}
        for label in labels
    )
    return [kinds for kinds in known if EVERY_SITE not in kinds]


def _votes(menu: _Menu, likelihood: Mapping[str, float]) -> dict[str, float]:
    """A label that several kinds know, such as "Services", goes mostly to the one that the other labels speak for."""
    votes: dict[str, float] = defaultdict(float)
    for kinds in map(sorted, menu):
        for kind in kinds:
            votes[kind] += likelihood[kind] / sum(likelihood[other] for other in kinds)
    return votes


def _fitting(shares: Mapping[str, float]) -> Kinds:
    full = max([FULL_FIT, *shares.values()])
    return {kind: share / full for kind, share in shares.items() if share / full >= MIN_FIT}
