"""The method of Suzuki, Matsubara and Yoshikawa, "Automatic Construction of Web Directory using Hyperlink and
Anchor Text" (2005), section III. Equations are numbered as they are there; docs/anchor-method.md has our reading.

Pages, pairs and directories are numbered in URL order, and every tie goes to the lower number.
"""

from collections import Counter
from dataclasses import dataclass

from webdir.analysis.graph import Node
from webdir.analysis.stages import AnalysedSite
from webdir.analysis.super_sub import super_sub_pairs
from webdir.directory.anchor.clusters import Pair, cluster_pairs
from webdir.directory.anchor.hierarchy import integrate
from webdir.directory.model import Entry, Folder
from webdir.directory.shared_name import directory_name
from webdir.options import Options
from webdir.text.phrases import StopPhrases
from webdir.text.words import morphemes, nouns


@dataclass(slots=True)
class _AnchoredPage:
    node: Node
    site: AnalysedSite
    anchors: dict[str, int]
    """How many pages link to it with each text, the usual text first. Stop phrases are left out."""
    title: str = ""

    def entry(self) -> Entry:
        self.title = self.title or self.site.titles.shown(self.node)
        evidence = f"Its site links to it as “{next(iter(self.anchors))}”."
        return Entry(self.node.url, self.site.graph.id, self.title, evidence=[evidence])


def anchor_folders(sites: list[AnalysedSite], options: Options, stop: StopPhrases) -> list[Folder]:
    pages, pairs = _paired_pages(sites, stop)
    labels = [frozenset(filter(None, map(nouns, page.anchors))) for page in pages]
    clusters = cluster_pairs(pairs, labels, options.anchor_alpha, options.anchor_linkage)
    directory_pairs = [
        ({sup for sup, _ in cluster}, {sub for _, sub in cluster})
        for cluster in clusters
        if len(cluster) >= options.anchor_min_pairs
    ]
    clustered = {page for pair in directory_pairs for directory in pair for page in directory}
    frequencies = {page: _noun_frequencies(pages[page].anchors) for page in clustered}
    directories = integrate(directory_pairs, frequencies, options.anchor_beta)

    folders = [_folder([pages[page] for page in sorted(directory.pages)]) for directory in directories]
    roots: list[Folder] = []
    for index in sorted(range(len(folders)), key=lambda index: -len({entry.site for entry in folders[index].entries})):
        parent = directories[index].parent
        (roots if parent is None else folders[parent].folders).append(folders[index])
    return roots


def _paired_pages(sites: list[AnalysedSite], stop: StopPhrases) -> tuple[list[_AnchoredPage], list[Pair]]:
    pairs = {site: super_sub_pairs(site.graph) for site in sites}
    site_of = {node: site for site in sites for pair in pairs[site] for node in pair}
    nodes = sorted(site_of, key=lambda node: (node.url, node.site))
    number = {node: index for index, node in enumerate(nodes)}
    pages = [_AnchoredPage(node, site_of[node], _anchors(node, site_of[node], stop)) for node in nodes]
    return pages, sorted((number[sup], number[sub]) for site in sites for sup, sub in pairs[site])


def _anchors(node: Node, site: AnalysedSite, stop: StopPhrases) -> dict[str, int]:
    is_start = node in site.graph.starts
    ranked = sorted(node.anchors.items(), key=lambda anchor: (-anchor[1], anchor[0]))
    return {text: count for text, count in ranked if not stop.drops(text, to_start_page=is_start)}


def _noun_frequencies(anchors: dict[str, int]) -> dict[str, int]:
    frequencies: dict[str, int] = {}
    for text, count in anchors.items():
        for morpheme in morphemes(text):
            if morpheme.is_noun:
                frequencies[morpheme.lemma] = frequencies.get(morpheme.lemma, 0) + count
    return frequencies


def _folder(pages: list[_AnchoredPage]) -> Folder:
    anchors: Counter[str] = Counter()
    for page in pages:
        anchors.update(page.anchors)
    # The paper does not rank a directory's pages. Here the fewest clicks from the start page come first.
    ranked = sorted(pages, key=lambda page: (page.site.graph.id, page.node.depth))
    return Folder(directory_name(anchors), entries=[page.entry() for page in ranked])
