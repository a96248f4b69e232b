"""Where an editor's eye would improve the draft."""

from collections.abc import Iterator

from webdir.directory.curation.file_format import lines, page_lines
from webdir.directory.folder_ids import chosen_id, discovered_id
from webdir.directory.model import Entry, Folder
from webdir.publish.report.findings import Chapter, Finding, Review
from webdir.publish.wording import in_words
from webdir.text.phrases import bare

MIN_CONFIDENCE = 0.6
CANDIDATES_PER_CELL = 2
MAX_REASONS = 2


def idle_rules(review: Review) -> Chapter:
    findings = (Finding("", warning) for warning in review.directory.warnings)
    return Chapter("rules", "Rules that do not match", "Mend or delete these in the curation file.", findings)


def doubtful(review: Review) -> Chapter:
    findings = []
    for folder in review.paths:
        for entry in folder.entries:
            if entry.confidence is not None and entry.confidence < MIN_CONFIDENCE:
                findings.append(_placement(review, folder, entry, "Keep it", "Take it out"))
    advice = f"These are published, with a confidence under {MIN_CONFIDENCE}."
    return Chapter("doubtful", "Doubtful placements", advice, findings)


def empty_cells(review: Review) -> Chapter:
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
    return Chapter("candidates", "Candidates for empty cells", advice, findings())


def _placement(review: Review, folder: Folder, entry: Entry, accept: str, refuse: str) -> Finding:
    reasons = "; ".join(map(in_words, entry.evidence[:MAX_REASONS]))
    detail = f"{review.site_names[entry.site]}. Confidence {entry.confidence or 0:.2f}: {reasons}."
    fixes = {accept: page_lines(entry.url, cross_list=folder.id), refuse: page_lines(entry.url, remove_from=folder.id)}
    return Finding(review.paths[folder], entry.title, entry.url, detail, fixes)


def unfiled(review: Review) -> Chapter:
    key = review.targets.key
    near = sorted(
        ((entry, folder) for folder in review.paths for entry in folder.candidates),
        key=lambda pair: pair[0].confidence or 0,
    )
    nearest = {key(entry.url): folder for entry, folder in near}
    by_name = {bare(name): folder for folder in reversed(review.paths) for name in (*folder.synonyms, folder.name)}

    def findings() -> Iterator[Finding]:
        for site in review.targets.sites:
            for item in site.menu:
                page, trail = item.page, item.trail
                if key(page.url) in review.listed or key(page.url) in review.curated.settled:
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
