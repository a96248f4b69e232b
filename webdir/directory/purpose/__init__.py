"""The `purpose` method: sections, topics, a tree, names. docs/purpose-method.md gives the reasons."""

from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import TYPE_CHECKING

from webdir.analysis.sections.finder import find_sections as find_sections
from webdir.analysis.sections.section import LabelSource as LabelSource
from webdir.analysis.sections.section import Position, Section, SiteSections, folded_except
from webdir.analysis.structure import SiteStructure as SiteStructure
from webdir.directory.evidence import Evidence as Evidence
from webdir.directory.evidence import Reason as Reason
from webdir.directory.evidence import position_of
from webdir.directory.model import Entry, Folder
from webdir.directory.purpose.naming import catch_all, named
from webdir.directory.purpose.topic import Placement, Topic, repeats
from webdir.directory.purpose.tree import Tree
from webdir.directory.purpose.vocabulary import Vocabulary
from webdir.options import Options as Options
from webdir.text.phrases import StopPhrases as StopPhrases

if TYPE_CHECKING:
    from webdir.directory.purpose.meanings import Embed

OWN_PROMINENCE = 0.75
"""A lone site's folders are what it has in its menus and on its home page."""


def purpose_folders(
    sites: Sequence[SiteSections], vocabulary: Vocabulary, embed: "Embed | None" = None
) -> list[Folder]:
    with_sections = [site for site in sites if site.sections]
    if len(sites) == 1:
        return folders_of(_own_topics(sites[0]), sites)
    if len(with_sections) < 2:
        return []
    # Not at the top, since SciPy takes a second to import.
    from webdir.directory.purpose.comparison import Comparison
    from webdir.directory.purpose.filing import file_sections
    from webdir.directory.purpose.scorer import shipped_scorer

    comparison = Comparison(with_sections, vocabulary, main_language(sites), embed)
    return folders_of(file_sections(comparison, shipped_scorer()), sites)


def main_language(sites: Sequence[SiteSections]) -> str:
    return Counter(site.language for site in sites).most_common(1)[0][0]


def folders_of(found: list[Topic], sites: Sequence[SiteSections]) -> list[Folder]:
    """Name the topics, keep those that several sites share, and put them in a tree."""
    language = main_language(sites)
    topics = named(found, language)
    filled = {topic for topic in topics if topic.is_shared() or (len(sites) == 1 and topic.sites())}
    filled -= repeats([topic for topic in topics if topic in filled])
    for topic in set(topics) - filled:
        topic.withdraw()
    return _folders(Tree(topics, filled, catch_all(topics, language)), sites)


def _own_topics(site: SiteSections) -> list[Topic]:
    """With nothing to compare it with, a site's sections are the topics, and its own tree is the tree."""
    return [
        Topic(members=[Placement(section, section.prominence, [position_of(section)])])
        for section in site.sections
        if section.labels and section.prominence >= OWN_PROMINENCE and (section.kind != "external" or section.above)
    ]


def _folders(tree: Tree, sites: Sequence[SiteSections]) -> list[Folder]:
    """The top folders stand in the order of the sites' menus, and the rest by their weight."""
    children, weights = tree.children(), tree.weights()
    filed = {placement.section.url for topic in weights for placement in topic.chosen()}
    positions: dict[Section, float] = {}
    for site in sites:
        in_menu = [section for section in site.sections if section.position is Position.MENU and section.is_crawled]
        positions |= {section: index / len(in_menu) for index, section in enumerate(in_menu)}

    def position(topic: Topic) -> float:
        sections = [one.section for part in (topic, *children[topic]) for one in part.members]
        return 2 if topic.is_catch_all else median([positions[one] for one in sections if one in positions] or [1])

    def folder(topic: Topic) -> Folder:
        return Folder(
            topic.name,
            id=topic.purpose.key if topic.purpose else "",
            entries=[_entry(placement, filed) for placement in topic.chosen()],
            folders=[folder(child) for child in sorted(children[topic], key=lambda child: -weights[child])],
            synonyms=topic.synonyms(),
            candidates=[_entry(placement, filed) for placement in topic.candidates()],
        )

    return [folder(topic) for topic in sorted(children[None], key=position)]


def _entry(placement: Placement, filed: set[str]) -> Entry:
    section, confidence = placement.section, round(min(placement.confidence, 0.99), 2)
    folded = folded_except(section.folded, filed)
    title = placement.title or section.title
    return Entry(section.url, section.site, title, section.kind, confidence, list(placement.evidence), folded)
