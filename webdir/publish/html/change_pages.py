"""The "What's new" page, with its feed and its data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from webdir.changes.change import Change, Kind, Update
from webdir.page.content import Text
from webdir.publish.change_exports import FEED_FILE, JSON_FILE, MAX_CHANGES_SHOWN, PAGE, atom_feed, changes_json
from webdir.publish.change_wording import label_key, with_gaps_shown
from webdir.publish.html.views import DirectoryView, FolderView
from webdir.publish.html.writer import Writer, by_weight

MAX_NAMED_SITES = 10


class Part(NamedTuple):
    text: str
    is_struck: bool
    differs: bool


@dataclass(frozen=True, slots=True)
class ChangeView:
    label: str
    """The key of an interface string, or nothing."""
    context: tuple[str, ...]
    before: list[Part]
    after: list[Part]


class Row(NamedTuple):
    date: str
    folder: FolderView | None
    html: Markup


def write_changes(updates: Sequence[Update], catalog: DirectoryView, writer: Writer) -> None:
    macros = writer.theme.macros("change_rows.html")
    sites = {site.listed.id: site for site in catalog.sites}
    folders = {view.folder.id: view for view in catalog.folders}
    rows = []
    for update in updates:
        shown = [_view(change) for change in update.changes[:MAX_CHANGES_SHOWN]]
        html = macros.update(update, sites[update.site], shown, "../")
        rows.append(Row(update.date, folders[update.folders[0]] if update.folders else None, html))

    remaining = iter(rows)
    parts = [[next(remaining) for _ in part] for part in by_weight((row.date, row.html) for row in rows)]
    unchecked = [site.name for site in catalog.sites if site.listed.status in ("stale", "failed")]
    if len(unchecked) > MAX_NAMED_SITES:
        unchecked[MAX_NAMED_SITES:] = ["…"]
    writer.pages("changes.html", PAGE, parts, unchecked=unchecked)
    writer.save(JSON_FILE, changes_json(updates))
    writer.save(FEED_FILE, atom_feed(updates, catalog, writer))


def _view(change: Change) -> ChangeView:
    if change.kind is Kind.ANSWER:
        change = with_gaps_shown(change)
    old, new = change.differing()
    return ChangeView(label_key(change), change.context, _parts(change.before, old), _parts(change.after, new))


def _parts(text: Text, differing: slice) -> list[Part]:
    parts = []
    position = 0
    for run, is_struck in text.runs():
        start, stop = (max(edge - position, 0) for edge in (differing.start, differing.stop))
        for words, differs in ((run[:start], False), (run[start:stop], True), (run[stop:], False)):
            if words:
                parts.append(Part(words, is_struck, differs))
        position += len(run)
    return parts
