"""What went wrong on the sites."""

from collections.abc import Iterator

from webdir.analysis.health import BrokenLink
from webdir.analysis.summary import SiteSummary
from webdir.directory.curation.file_format import lines
from webdir.publish.report.findings import Chapter, Finding, Review

_ADVICE: dict[str | None, str] = {
    None: "Crawl it again.",
    "queued": "Queue it again with `webdir queue --missing-from`.",
    "unchecked": "The fault is this machine's, not the site's. Crawl it again.",
    "down": "Crawl it again later, or take it off the list.",
    "blocked": "Ask its owner to let the crawler in, or take it off the list.",
    "moved": "Put its new address on the list.",
    "limit": "To see the rest, raise its max_pages in the site list, or exclude what you do not need.",
}


def troubled_sites(review: Review) -> Chapter:
    findings = []
    for site in review.targets.sites:
        for detail, fixes in _troubles(site):
            findings.append(Finding("", review.site_names[site.id], site.listing.url, detail, fixes))
    return Chapter("sites", "Sites that need attention", "Down, blocked, cut off, or hard to read.", findings)


def _troubles(summary: SiteSummary) -> Iterator[tuple[str, dict[str, str]]]:
    site, health, latest = summary.listing, summary.health, summary.health.latest
    state = {"stale": f"Its pages of {site.crawled} stay published.", "failed": "It has no pages."}.get(site.status, "")
    if latest and health.is_held_back:
        accept = lines("site", id=site.id, accept=latest.started)
        yield f"Held back: {site.note}. {state}", {"Accept the smaller site": accept}
    elif site.note:
        opening = "May not be whole" if site.status == "complete" else "Not crawled whole"
        advice = _ADVICE.get(latest.outcome if latest else None, "")
        yield " ".join(filter(None, [f"{opening}: {site.note}.", state, advice])), {}
    if health.forbidden:
        yield f"Linked pages that its robots.txt forbids: {health.forbidden:,}.", {}


def broken_links(review: Review) -> Chapter:
    findings = []
    for site in review.targets.sites:
        for link in site.health.broken_links:
            findings.append(Finding(review.site_names[site.id], link.url, link.url, _describe(link)))
    advice = "For the sites' owners, the most widespread first. Documents and links to other sites are not checked."
    return Chapter("broken", "Broken links", advice, findings)


def _describe(link: BrokenLink) -> str:
    text = f" as “{link.text}”" if link.text else ""
    others = f" and {link.pages - 1:,} more" if link.pages > 1 else ""
    return f"{link.fetch.problem}. Linked{text} from {link.source}{others}."
