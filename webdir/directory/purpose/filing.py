"""Filing sections under the vocabulary's purposes: first those whose labels are plain, then each site's gaps."""

from dataclasses import replace

from webdir.analysis.sections.section import SiteSections
from webdir.directory.evidence import Evidence, Reason
from webdir.directory.purpose.gaps import fill_gaps
from webdir.directory.purpose.kinds import site_kinds
from webdir.directory.purpose.phrasebook import Phrasebook
from webdir.directory.purpose.reading import read_labels
from webdir.directory.purpose.topic import SURE, Placement, Topic
from webdir.directory.purpose.vocabulary import Purpose, Vocabulary

STAND_IN = 0.8


def file_sections(sites: list[SiteSections], vocabulary: Vocabulary, language: str) -> tuple[list[Topic], float]:
    """A topic for each purpose, most of them empty, and how well the vocabulary knows such sites, from 0 to 1.

    `language` is that of most sites, and may be in the menu of any.
    """
    languages = {site.language for site in sites}
    phrasebooks = {own: Phrasebook(vocabulary.for_languages({own, language}), own) for own in languages}
    kinds, kinds_by_site = site_kinds(sites, phrasebooks)
    purposes = vocabulary.for_languages(languages).purposes(kinds)
    topics = {key: Topic(purpose) for key, purpose in purposes.items()}
    phrasebook_of = {site.id: phrasebooks[site.language].for_kinds(kinds_by_site[site.id]) for site in sites}
    readings = {site.id: read_labels(site, phrasebook_of[site.id], kinds_by_site[site.id], purposes) for site in sites}
    for read in readings.values():
        for placements in read.values():
            for key, placement in placements.items():
                if placement.is_likeliest and placement.confidence >= SURE:
                    topics[key].members.append(placement)
    _stand_in(topics, purposes)

    filled = {key: topic.sites() for key, topic in topics.items()}
    filed = {placement.section: key for key, topic in topics.items() for placement in topic.chosen()}
    # Where most sites have a purpose, a site that seems to lack it probably calls it something else.
    shares = {key: len(filled[key]) / max(len(sites) - 1, 3) for key in topics if filled[key] or purposes[key].cues}
    for site in sites:
        gaps = {key: (purposes[key], share) for key, share in shares.items() if site.id not in filled[key]}
        for key, placement in fill_gaps(readings[site.id], gaps, filed, phrasebook_of[site.id]):
            (topics[key].members if placement.is_likeliest else topics[key].near_misses).append(placement)
    return list(topics.values()), max(kinds.values(), default=0)


def _stand_in(topics: dict[str, Topic], purposes: dict[str, Purpose]) -> None:
    """Where a site has no page for a purpose, a narrower one answers: "Faculty" for "People"."""
    narrower: dict[str, list[Topic]] = {}
    for key, purpose in purposes.items():
        if purpose.is_kind_of_parent and purpose.parent:
            narrower.setdefault(purpose.parent, []).append(topics[key])
    # A purpose that is itself a kind of another gathers its own first.
    for key in sorted(narrower, key=lambda key: not purposes[key].is_kind_of_parent):
        answered = topics[key].sites()
        if not answered and all(len(topic.sites()) != 1 for topic in narrower[key]):
            continue  # it only groups them
        offers = [
            placement
            for topic in narrower[key]
            for placement in topic.chosen()
            if placement.section.site not in answered
        ]
        best: dict[str, Placement] = {}
        for placement in sorted(offers, key=_sureness, reverse=True):
            best.setdefault(placement.section.site, placement)
        topics[key].members += [
            replace(
                one,
                confidence=max(SURE, _sureness(one) * STAND_IN),
                evidence=[*one.evidence, Evidence(Reason.NO_BROADER_PAGE)],
            )
            for one in best.values()
        ]
        # With hardly a page of its own, the broader folder would only repeat its one narrower.
        filled = [topic for topic in narrower[key] if topic.is_shared()]
        if len(answered) == 1 and len(filled) == 1 and answered.isdisjoint(filled[0].sites()):
            filled[0].members = []


def _sureness(placement: Placement) -> float:
    """Among pages that are plainly named, the vocabulary's order decides."""
    return min(placement.confidence, 0.95)
