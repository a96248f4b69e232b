"""The few lines with which the report begins. They are all that an editor need read in a quiet month."""

from dataclasses import dataclass

from webdir.helpers.messages import counted
from webdir.publish.report.findings import Chapter, Review

MAX_NAMED_SITES = 10


@dataclass(frozen=True, slots=True)
class OverviewLine:
    text: str
    is_alert: bool = False


def overview(review: Review, changed: Chapter, dead: Chapter) -> list[OverviewLine]:
    lines = [OverviewLine(_size(review)), OverviewLine(_changes(review, changed)), _sites(review)]
    if review.updates:
        day = review.updates[0].date
        count = sum(len(update.changes) for update in review.updates if update.date == day)
        lines.insert(1, OverviewLine(f"The crawl of {day} found {counted(count, 'change')} on the sites."))
    if review.directory.warnings:
        lines.append(OverviewLine(f"{counted(len(review.directory.warnings), 'warning')}.", is_alert=True))
    if dead.groups:
        lines.append(OverviewLine(f"{counted(dead.counts.total(), 'dead link')} in the directory.", is_alert=True))
    return lines


def _size(review: Review) -> str:
    links = counted(sum(len(folder.entries) for folder in review.paths), "link")
    return f"{links} in {counted(len(review.paths), 'folder')}, from {counted(len(review.directory.sites), 'site')}."


def _changes(review: Review, changed: Chapter) -> str:
    if not review.previous:
        return "There is no earlier build to compare with."
    if not changed.groups:
        return "No folder or link is new, moved or gone since the last build."
    counts = [f"{group.lower()} ({count:,})" for group, count in changed.counts.items()]
    return f"Changed since the last build: {', '.join(counts)}."


def _sites(review: Review) -> OverviewLine:
    down = [site.name for site in review.directory.sites if site.status in ("stale", "failed")]
    if not down:
        return OverviewLine("No site was down at its last crawl.")
    more = f" and {len(down) - MAX_NAMED_SITES:,} more" if len(down) > MAX_NAMED_SITES else ""
    return OverviewLine(f"Down, or not crawled afresh: {', '.join(down[:MAX_NAMED_SITES])}{more}.", is_alert=True)
