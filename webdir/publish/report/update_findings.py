"""What the sites have changed, as the "What's new" page tells it."""

from collections.abc import Iterator

from webdir.publish.change_wording import in_full
from webdir.publish.html.theme import Theme
from webdir.publish.report.findings import Chapter, Finding, Review


def updates_chapter(review: Review) -> Chapter:
    advice = "By the day of the crawl that found it. Visitors see the same under “What’s new”."
    return Chapter("updates", "What the sites changed", advice, _findings(review) if review.updates else [])


def _findings(review: Review) -> Iterator[Finding]:
    english = Theme(None, "en")
    paths = {folder.id: path for folder, path in review.paths.items()}
    for update in review.updates:
        folder = paths[update.folders[0]] if update.folders else ""
        title = f"{review.site_names[update.site]}, {update.title}"
        for change in update.changes:
            yield Finding(update.date, title, update.url, in_full(change, english.text), folder=folder)
