"""Where an editor's eye would improve the draft."""

from collections.abc import Iterator

from webdir.directory.curation.file_format import lines, page_lines
from webdir.directory.evidence import Reason
from webdir.directory.folder_ids import chosen_id, discovered_id
from webdir.directory.model import Entry, Folder, walk
from webdir.publish.checked_links import CheckedLinks, LinkState, is_uncrawled
from webdir.publish.report.findings import Chapter, Finding, Review
from webdir.publish.wording import in_words
from webdir.text.phrases import bare

MIN_CONFIDENCE = 0.5
"""Beneath it, the method itself takes an entry to be more likely wrong than right."""
MIN_CANDIDATE_CONFIDENCE = 0.3
"""From here on, it would have filed the page, had that not been listed elsewhere."""
MAX_REASONS = 2


def idle_rules(review: Review) -> Chapter:
    findings = (Finding("", warning) for warning in review.directory.warnings)
    return Chapter("rules", "Warnings", "Rules and settings that need mending.", findings)


def doubtful(review: Review) -> Chapter:
    placements = []
    for folder in review.paths:
        for entry in folder.entries:
            if entry.confidence is not None and entry.confidence < MIN_CONFIDENCE:
                placements.append((folder, entry))
    placements.sort(key=lambda pair: pair[1].confidence or 0)
    findings = [_placement(review, folder, entry, "Keep it", "Take it out") for folder, entry in placements]
    return Chapter("doubtful", "Doubtful placements", "These are published. The least sure are first.", findings)


def empty_cells(review: Review) -> Chapter:
    placements = []
    for folder in review.paths:
        served = {entry.site for inner, _ in walk([folder]) for entry in inner.entries}
        for entry in sorted(folder.candidates, key=lambda entry: -(entry.confidence or 0)):
            if entry.site not in served and (entry.confidence or 0) >= MIN_CANDIDATE_CONFIDENCE:
                served.add(entry.site)
                placements.append((folder, entry))
    placements.sort(key=lambda pair: -(pair[1].confidence or 0))
    findings = [_placement(review, folder, entry, "List it", "Dismiss it") for folder, entry in placements]
    advice = "The folder has no page of this site, and this one came close. The likeliest are first."
    return Chapter("candidates", "Candidates for empty cells", advice, findings)


def _placement(review: Review, folder: Folder, entry: Entry, accept: str, refuse: str) -> Finding:
    reasons = "; ".join(map(in_words, entry.evidence[:MAX_REASONS]))
    detail = f"{review.site_names[entry.site]}. Confidence {entry.confidence or 0:.2f}: {reasons}."
    fixes = {
        accept: review.entry_lines(entry.url, entry.site, cross_list=folder.id),
        refuse: review.entry_lines(entry.url, entry.site, remove_from=folder.id),
    }
    return Finding("", entry.title, entry.url, detail, fixes, folder=review.paths[folder])


def dead_links(review: Review, checked: CheckedLinks) -> Chapter:
    findings = []
    unknown = set()
    for folder, path in review.paths.items():
        for entry in filter(is_uncrawled, folder.entries):
            result = checked.result(entry.url)
            if not result or result.state is LinkState.UNKNOWN:
                unknown.add(entry.url)
            elif result.state is LinkState.DEAD:
                detail = f"{review.site_names[entry.site]}. {entry.url}: {result.problem}."
                fixes = {"Take it out": review.entry_lines(entry.url, entry.site, exclude=True)}
                if any(evidence.reason is Reason.ADDED for evidence in entry.evidence):
                    detail, fixes = f"{detail} Mend or delete its [[link]].", {}
                findings.append(Finding("", entry.title, entry.url, detail, fixes, folder=path))
    advice = f"Published links to documents and other hosts, as checked on {checked.day}."
    if not checked.day:
        advice = "`webdir check` checks the published links to documents and other hosts."
    if unknown:
        advice += f" Not known to work: {len(unknown):,}."
    return Chapter("dead", "Dead links in the directory", advice, findings)


def unfiled(review: Review) -> Chapter:
    key = review.targets.key
    near = sorted(
        ((entry, folder) for folder in review.paths for entry in folder.candidates),
        key=lambda pair: pair[0].confidence or 0,
    )
    nearest = {key(entry.url): folder for entry, folder in near if (entry.confidence or 0) >= MIN_CANDIDATE_CONFIDENCE}
    by_name = {bare(name): folder for folder in reversed(review.paths) for name in (*folder.synonyms, folder.name)}
    unfiled_urls = {site.id: set(site.unfiled) for site in review.directory.sites}

    def findings() -> Iterator[Finding]:
        for site in review.targets.sites:
            for item in site.menu:
                page, trail = item.page, item.trail
                if page.url not in unfiled_urls.get(site.id, ()):
                    continue
                label = trail[-1] if bare(trail[-1]) else page.title
                folder = nearest.get(key(page.url)) or by_name.get(bare(label) or label)
                detail = f"In the menu as {' › '.join(trail)}." if trail[-1] else ""
                fixes = _ways_to_file(review, page.url, label, folder)
                yield Finding(review.site_names[site.id], page.title, page.url, detail, fixes)

    advice = "A site's home page has these in its menu, and no folder has them. Any folder's id will do for pin."
    return Chapter("unfiled", "Unfiled menu pages", advice, findings())


def _ways_to_file(review: Review, url: str, label: str, folder: Folder | None) -> dict[str, str]:
    if folder:
        fixes = {f"File it under {folder.name}": page_lines(url, pin=folder.id)}
    else:
        id_ = chosen_id(label)
        if id_ in review.curated.ids:
            id_ = discovered_id(label, review.curated.ids)
        fixes = {"File it in a new folder": lines("folder", id=id_, name=label) + "\n" + page_lines(url, pin=id_)}
    return fixes | {"Leave it unfiled": page_lines(url, unfile=True)}


def folder_list(review: Review) -> Chapter:
    def findings() -> Iterator[Finding]:
        for folder, path in review.paths.items():
            sites = len({entry.site for entry in folder.entries})
            detail = f"Pages: {len(folder.entries):,}. Sites: {sites:,}." if sites else "It only groups other folders."
            yield Finding("", path, detail=detail, fixes={"Rename it": lines("folder", id=folder.id, name=folder.name)})
        for id_, name in review.curated.hidden.items():
            yield Finding("", name, detail="Hidden.", fixes={"Show it": lines("folder", id=id_, hide=False)})

    advice = "Each with its id. A rule may also give description, parent, merge and hide."
    return Chapter("folders", "Folders", advice, findings())
