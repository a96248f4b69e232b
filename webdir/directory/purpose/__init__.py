"""The `purpose` method: sections, topics, a tree, names. docs/purpose-method.md gives the reasons."""

from collections import Counter

from webdir.directory.model import Entry, Folder
from webdir.directory.purpose.filing import Placement, placements_of, site_kinds
from webdir.directory.purpose.naming import name_of
from webdir.directory.purpose.phrasebook import Phrasebook
from webdir.directory.purpose.sections import SiteSections
from webdir.directory.purpose.topics import SURE, Topic, discover
from webdir.directory.purpose.tree import Tree
from webdir.directory.purpose.vocabulary import Purpose, Vocabulary
from webdir.directory.study import SiteStudy
from webdir.options import Options
from webdir.text.phrases import StopPhrases


class PurposeMethod:
    def __init__(self, options: Options, stop: StopPhrases) -> None:
        self._stop = stop
        self._vocabulary = Vocabulary.load(shipped=options.vocabulary, extra_files=options.vocabulary_files)

    def folders(self, studies: list[SiteStudy]) -> list[Folder]:
        sites = [SiteSections(study, self._stop) for study in studies if study.graph.nodes]
        phrasebook = Phrasebook(self._vocabulary)
        kinds, kinds_by_site = site_kinds(sites, phrasebook)
        known = {key: Topic(purpose) for key, purpose in self._vocabulary.purposes(kinds).items()}
        for site in sites:
            for section in site.sections:
                for key, placement in placements_of(section, site, phrasebook, kinds_by_site[site.id]).items():
                    (known[key].members if placement.confidence >= SURE else known[key].near_misses).append(placement)
        topics = [*known.values(), *discover(sites, list(known.values()))]
        language = Counter(site.language for site in sites).most_common(1)[0][0]
        tree = Tree(topics, Topic(Purpose("more", {"en": "More", "ja": "その他"}, (), "", False)))

        def folder(topic: Topic) -> Folder:
            entries = [_entry(placement) for placement in topic.chosen()]
            children = sorted(tree.children(topic), key=tree.weight, reverse=True)
            return Folder(
                name_of(topic, language),
                topic.purpose.key if topic.purpose else "",
                entries,
                [folder(child) for child in children],
                candidates=[_entry(p) for p in topic.near_misses if p.section.url],
            )

        return [folder(topic) for topic in sorted(tree.children(None), key=tree.weight, reverse=True)]


def _entry(placement: Placement) -> Entry:
    section = placement.section
    return Entry(
        section.url,
        section.site,
        section.title,
        section.kind,
        round(min(placement.confidence, 1), 2),
        placement.evidence,
        section.variants + section.items,
    )
