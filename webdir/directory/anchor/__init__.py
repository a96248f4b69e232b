"""The method of Suzuki, Matsubara and Yoshikawa, "Automatic Construction of Web Directory using Hyperlink and
Anchor Text" (2005), section III. Equations are numbered as they are there; docs/anchor-method.md has our reading.

Pages, pairs and directories are numbered in URL order, and every tie goes to the lower number.
"""

from collections import Counter
from collections.abc import Sequence

from webdir.analysis.anchors import AnchoredPage, AnchoredPairs
from webdir.analysis.graph import Node as Node
from webdir.analysis.structure import SiteStructure as SiteStructure
from webdir.analysis.summary import SiteSummary
from webdir.analysis.super_sub import super_sub_pairs as super_sub_pairs
from webdir.directory.anchor.clusters import Pair, cluster_pairs
from webdir.directory.anchor.hierarchy import integrate
from webdir.directory.evidence import Evidence, Reason
from webdir.directory.model import Entry, Folder
from webdir.directory.shared_name import directory_name
from webdir.options import Options
from webdir.text.phrases import StopPhrases as StopPhrases
from webdir.text.words import morphemes, nouns


def anchor_folders(sites: Sequence[SiteSummary], options: Options) -> list[Folder]:
    pages, pairs = _numbered_pairs(sites)
    labels = [frozenset(filter(None, map(nouns, page.anchors))) for page in pages]
    clusters = cluster_pairs(pairs, labels, options.anchor_alpha, options.anchor_linkage)
    directory_pairs = []
    for cluster in clusters:
        if len(cluster) >= options.anchor_min_pairs:
            directory_pairs.append(({sup for sup, _ in cluster}, {sub for _, sub in cluster}))
    clustered = {page for pair in directory_pairs for directory in pair for page in directory}
    frequencies = {page: _noun_frequencies(pages[page].anchors) for page in clustered}
    directories = integrate(directory_pairs, frequencies, options.anchor_beta)

    folders = [_folder([pages[page] for page in sorted(directory.pages)]) for directory in directories]
    roots: list[Folder] = []
    for index in sorted(range(len(folders)), key=lambda index: -len({entry.site for entry in folders[index].entries})):
        parent = directories[index].parent
        (roots if parent is None else folders[parent].folders).append(folders[index])
    return roots


def _numbered_pairs(sites: Sequence[SiteSummary]) -> tuple[list[AnchoredPage], list[Pair]]:
    pairs: AnchoredPairs = []
    for site in sites:
        pairs += site.anchors or []
    paired = {page for pair in pairs for page in pair}
    pages = sorted(paired, key=lambda page: (page.url, page.site))
    number = {page: index for index, page in enumerate(pages)}
    return pages, sorted((number[sup], number[sub]) for sup, sub in pairs)


def _noun_frequencies(anchors: dict[str, int]) -> dict[str, int]:
    frequencies: dict[str, int] = {}
    for text, count in anchors.items():
        for morpheme in morphemes(text):
            if morpheme.is_noun:
                frequencies[morpheme.lemma] = frequencies.get(morpheme.lemma, 0) + count
    return frequencies


def _folder(pages: list[AnchoredPage]) -> Folder:
    anchors: Counter[str] = Counter()
    for page in pages:
        anchors.update(page.anchors)
    # The paper does not rank a directory's pages. Here the fewest clicks from the start page come first.
    entries = []
    for page in sorted(pages, key=lambda page: (page.site, page.depth)):
        usual_text = next(iter(page.anchors))
        entries.append(Entry(page.url, page.site, page.title, evidence=[Evidence(Reason.ANCHOR_TEXT, (usual_text,))]))
    return Folder(directory_name(anchors), entries=entries)
