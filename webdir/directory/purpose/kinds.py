"""Which kinds of site these are. "Code" is source code on a software site, and the law on a town's."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from webdir.analysis.sections.section import LabelSource, SiteSections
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


class SiteKinds(NamedTuple):
    usual: Kinds
    """Of the sites as a whole."""
    own: Mapping[str, Kinds]
    """Of each site."""
    coverage: Kinds
    """How many of the labels each kind knows. Unlike a fit, it loses nothing to a kind that knows the same."""


_Menu = list[set[str]]
"""For each label that not every site may have, the kinds that know it."""


def site_kinds(
    sites: Sequence[SiteSections], phrasebooks: Mapping[str, Phrasebook], in_english: Mapping[str, str]
) -> SiteKinds:
    """`in_english` stands in for the labels that the phrasebook does not know."""
    menus = {site.id: _menu(site, phrasebooks[site.language], in_english) for site in sites}
    together = _shares(menus, None)
    coverage = _fitting(together, least=0)
    for _ in range(ROUNDS):
        together = _shares(menus, together)
    usual, own = _fitting(together), {}
    for site, menu in menus.items():
        votes = _votes(menu, together)
        shares = {}
        for kind, share in together.items():
            shares[kind] = (votes.get(kind, 0) + BORROWED_LABELS * share) / (len(menu) + BORROWED_LABELS)
        own[site] = {kind: fit for kind, fit in _fitting(shares).items() if kind in usual or fit >= ODD_ONE_OUT}
    return SiteKinds(usual, own, coverage)


def _shares(menus: Mapping[str, _Menu], likelihood: Kinds | None) -> Kinds:
    shares: dict[str, float] = defaultdict(float)
    for menu in menus.values():
        for kind, count in _votes(menu, likelihood).items():
            shares[kind] += count / (len(menu) + SHORT_MENU) / len(menus)
    return shares


def _menu(site: SiteSections, phrasebook: Phrasebook, in_english: Mapping[str, str]) -> _Menu:
    known = {}
    for section in site.sections:
        if section.labels and section.prominence >= MIN_PROMINENCE:
            first = section.labels[0].text
            # The URL is often in English where the menu is not.
            texts = [first, *(label.text for label in section.labels if label.source is LabelSource.URL)]
            matches = next(filter(None, map(phrasebook.matches, [*texts, in_english.get(first, "")])), [])
            known[first] = {match.phrase.kind for match in matches if match.fit * match.phrase.weight > VAGUE}
    return [kinds for kinds in known.values() if EVERY_SITE not in kinds]


def _votes(menu: _Menu, likelihood: Kinds | None) -> dict[str, float]:
    """A label that several kinds know, such as "Services", goes mostly to the one that the other labels speak for."""
    votes: dict[str, float] = defaultdict(float)
    for kinds in map(sorted, menu):
        for kind in kinds:
            votes[kind] += likelihood[kind] / sum(likelihood[other] for other in kinds) if likelihood else 1
    return votes


def _fitting(shares: Mapping[str, float], least: float = MIN_FIT) -> Kinds:
    full = max([FULL_FIT, *shares.values()])
    return {kind: share / full for kind, share in shares.items() if share / full >= least}
