"""Where an editor's eye would improve the draft."""

from collections.abc import Iterator

from webdir.analysis.graph import Node, SiteGraph
from webdir.directory.curation.file_format import lines, page_lines
from webdir.directory.folder_ids import chosen_id, discovered_id
from webdir.directory.model import Entry, Folder
from webdir.publish.report.findings import Finding, Review, Section
from webdir.text.phrases import bare

MIN_CONFIDENCE = 0.6
CANDIDATES_PER_CELL = 2
MAX_REASONS = 2


def idle_rules(review: Review) -> Section:
    findings = (Finding("", warning) for warning in review.directory.warnings)
    return Section("rules", "Rules that do not match", "Mend or delete these in the curation file.", findings)


def doubtful(review: Review) -> Section:
    findings = (
        _placement(review, folder, entry, "Keep it", "Take it out")
        for folder in review.paths
        for entry in folder.entries
        if entry.confidence is not None and entry.confidence < MIN_CONFIDENCE
    )
    advice = f"These are published, with a confidence under {MIN_CONFIDENCE}."
    return Section("doubtful", "Doubtful placements", advice, findings)


def empty_cells(review: Review) -> Section:
    def findings() -> Iterator[Finding]:
        for folder in review.paths:
            filled = {entry.site for entry in folder.entries}
            by_site: dict[str, dict[str, Entry]] = {}
            for entry in sorted(folder.candidates, key=lambda entry: -(entry.confidence or 0)):
                if entry.site not in filled:
                    by_site.setdefault(entry.site, {}).setdefault(entry.url, entry)
            for entries in by_site.values():
                for entry in list(entries.values())[:CANDIDATES_PER_CELL]:
                    yield _placement(review, folder, entry, "List it", "Dismiss it")

    advice = "The folder has no page of this site, and this one came close. It is not published there."
    return Section("candidates", "Candidates for empty cells", advice, findings())


def _placement(review: Review, folder: Folder, entry: Entry, accept: str, refuse: str) -> Finding:
    reasons = "; ".join(entry.evidence[:MAX_REASONS])
    detail = f"{review.site_names[entry.site]}. Confidence {entry.confidence or 0:.2f}: {reasons}."
    fixes = {accept: page_lines(entry.url, cross_list=folder.id), refuse: page_lines(entry.url, remove_from=folder.id)}
    return Finding(review.paths[folder], entry.title, entry.url, detail, fixes)


def unfiled(review: Review) -> Section:
    key = review.catalogue.key
    near = sorted(
        ((entry, folder) for folder in review.paths for entry in folder.candidates),
        key=lambda pair: pair[0].confidence or 0,
    )
    nearest = {key(entry.url): folder for entry, folder in near}
    by_name = {bare(name): folder for folder in reversed(review.paths) for name in (*folder.synonyms, folder.name)}

    def findings() -> Iterator[Finding]:
        for graph in review.catalogue.graphs:
            for node, trail in _menu_pages(graph).items():
                if key(node.url) in review.listed or key(node.url) in review.curated.settled:
                    continue
                title = review.catalogue.title(node)
                label = trail[-1] if bare(trail[-1]) else title
                if folder := nearest.get(key(node.url)) or by_name.get(bare(label) or label):
                    fixes = {f"File it under {folder.name}": page_lines(node.url, pin=folder.id)}
                else:
                    id_ = chosen_id(label)
                    id_ = discovered_id(label, review.curated.ids) if id_ in review.curated.ids else id_
                    both = lines("folder", id=id_, name=label) + "\n" + page_lines(node.url, pin=id_)
                    fixes = {"File it in a new folder": both}
                fixes["Leave it unfiled"] = page_lines(node.url, unfile=True)
                detail = f"In the menu as {' › '.join(trail)}." if trail[-1] else ""
                yield Finding(review.site_names[graph.id], title, node.url, detail, fixes)

    advice = "A site's home page has these in its menu, and no folder has them. Any folder's id will do for pin."
    return Section("unfiled", "Unfiled menu pages", advice, findings())


def _menu_pages(graph: SiteGraph) -> dict[Node, tuple[str, ...]]:
    """The pages in the menus of the start page and its frames, each with the labels that lead to it."""
    found: dict[Node, tuple[str, ...]] = {}
    for edge in (edge for node in graph.nodes if node.depth == 0 for edge in node.edges):
        target = edge.target
        if (
            edge.link.region == "menu"
            and target
            and target.depth
            and not (target.page.noindex or target.page.has_login)
        ):
            found.setdefault(target, (*edge.link.menu, edge.link.text))
    return found


def folder_list(review: Review) -> Section:
    def findings() -> Iterator[Finding]:
        for folder, path in review.paths.items():
            sites = len({entry.site for entry in folder.entries})
            detail = f"Pages: {len(folder.entries):,}. Sites: {sites:,}." if sites else "It only groups other folders."
            yield Finding("", path, detail=detail, fixes={"Rename it": lines("folder", id=folder.id, name=folder.name)})
        for id_, name in review.curated.hidden.items():
            yield Finding("", name, detail="Hidden.", fixes={"Show it": lines("folder", id=id_, hide=False)})

    advice = "Each with its id. A rule may also give description, parent, merge and hide."
    return Section("folders", "Folders", advice, findings())
