"""One site's changes. Its entries are followed back from the published run, with two runs in memory at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from webdir import urls
from webdir.changes.change import Change, Kind, Update
from webdir.changes.noise import has_cue
from webdir.changes.page_differences import Difference, differences
from webdir.changes.sifting import Revision, tell
from webdir.changes.snapshot import Snapshot, Step
from webdir.changes.units import Unit, units_of
from webdir.changes.versions import Version, comparable
from webdir.changes.watch_list import Filed, WatchList
from webdir.directory.snippets import section_passages
from webdir.page.content import Content, Passage, Text
from webdir.store.database import Store
from webdir.store.records import StoredRun

if TYPE_CHECKING:
    from webdir.changes.answer_history import AnswerHistory


@dataclass(slots=True)
class _Watched:
    filed: Filed
    url: str
    """Of its page or link, in the run that the walk has reached."""
    version: Version | None = None
    """The oldest that has been read so far. None for a document or a link to another site."""
    latest: Version | None = None


class SiteHistory:
    def __init__(self, published: Snapshot, watch_list: WatchList, answers: "AnswerHistory | None") -> None:
        self._published = published
        self._site, self._watch_list, self._answers = published.run.site.id, watch_list, answers
        self._updates: dict[tuple[str, str], Update] = {}
        self._revisions: list[Revision] = []

    def updates(self, earlier: Sequence[tuple[StoredRun, Store]]) -> list[Update]:
        """`earlier` are the runs before the published one, oldest first."""
        newer = self._published
        watched = [_watch(filed, newer) for filed in self._watch_list.present(self._site).values()]
        for run, store in reversed(earlier):
            step = Step(Snapshot(run, store), newer)
            revised = len(self._revisions)
            watched = [one for one in watched if self._follow(one, step)]
            if not step.is_idle:
                watched += self._gone(step, watched)
                if self._answers:
                    self._add_answers(self._answers, step, has_revisions=len(self._revisions) > revised)
            newer = step.older
        tell(self._revisions)
        return [update for update in self._updates.values() if update.changes]

    def _follow(self, watched: _Watched, step: Step) -> bool:
        """Note how the entry differs in the older run, and say whether it can be followed further back."""
        new, latest, entry = watched.version, watched.latest, watched.filed.entry
        if new is None or latest is None:
            link = watched.url if step.is_idle else step.earlier_link(watched.url)
            if link is None:
                self._add(watched, step.newer.run, Change(Kind.NEW, after=Text(entry.title)))
            watched.url = link or ""
            return link is not None

        url = step.earlier_url(watched.url)
        if url is None:
            if not step.is_new(watched.url):
                return True  # it was not checked, so the run before is asked
            self._add(watched, new.run, Change(Kind.NEW, after=Text(entry.title)))
            return False
        old = Version.of(step.older, url)
        if url != watched.url and self._watch_list.is_excluded(url, self._site):
            return False
        if not old.is_same_as(new):
            if old.is_blank:
                return True
            if not new.is_blank and not self._compare(watched, old, new, latest):
                return False
        watched.url, watched.version = url, old
        return True

    def _compare(self, watched: _Watched, old: Version, new: Version, latest: Version) -> bool:
        contents = comparable(old, new, latest)
        if contents is None:
            return not (old.page.noindex or old.page.max_snippet == 0)
        entry = watched.filed.entry
        before, after = (self._passages(watched, content) for content in contents)
        if entry.kind == "section" and not (before and after):
            is_new = bool(after) and not contents[0].is_cut and old.is_read_like(new)
            if is_new:
                self._add(watched, new.run, Change(Kind.NEW, after=Text(entry.title)))
            return not is_new
        if before == after:
            return True

        old_units, new_units = units_of(before), units_of(after)
        found = differences(old_units, new_units)
        if entry.kind != "section":
            found = [one for one in found if one.unit.passage.area == "body" or _is_notice(one.unit)]
        if not old.is_read_like(new):
            found = [one for one in found if one.before and one.after and one.matters]
        if contents[0].is_cut or contents[1].is_cut:
            found = _before_the_cut(found, old_units, new_units)
        if found:
            update = self._update(watched, new.run)
            self._revisions.append(Revision(update, old.run.started, found, entry.kind == "section"))
        return True

    def _passages(self, watched: _Watched, content: Content) -> list[Passage]:
        entry = watched.filed.entry
        passages = self._watch_list.allowed(content.passages, urls.without_fragment(entry.url), self._site)
        if entry.kind == "section":
            return section_passages(passages, entry)
        return [passage for passage in passages if passage.area in ("body", "sidebar")]

    def _gone(self, step: Step, watched: list[_Watched]) -> list[_Watched]:
        """Note the entries that the newer run lacks. Their earlier changes are still to be told."""
        starts = [step.older.answer(url) for url in step.older.run.site.start]
        altered_starts = [fetch.url for fetch in starts if fetch and fetch.url in step.altered]
        on_start = step.older.links_on(altered_starts) if step.gone_links else {}
        has_lost_link = any(link.region == "menu" or key in on_start for key, link in step.gone_links.items())
        # Filing the older run takes as long as analysing the site, so it needs a reason.
        if not (step.gone or has_lost_link or any(_has_lost_heading(step, url) for url in altered_starts)):
            return []

        known = {one.filed.entry.url for one in watched} | {one.url for one in watched if not one.version}
        gone = []
        for filed in self._watch_list.former(step.older):
            former = _watch(filed, step.older)
            if filed.entry.url not in known and self._is_gone(former, step):
                self._add(former, step.newer.run, Change(Kind.GONE, before=Text(filed.entry.title)))
                gone.append(former)
        return gone

    def _is_gone(self, former: _Watched, step: Step) -> bool:
        if former.version is None:
            return urls.page_key(former.url) in step.gone_links
        if former.url in step.gone:
            return True
        if former.filed.entry.kind != "section" or former.url not in step.altered:
            return False
        new = Version.of(step.newer, former.url)
        former.latest = self._latest(former.url) or new
        contents = comparable(former.version, new, former.latest)
        if contents is None or contents[1].is_cut or new.is_blank:
            return False
        before, after = (self._passages(former, content) for content in contents)
        remaining = {passage.text for passage in contents[1].passages}
        return bool(before) and not after and not all(passage.text in remaining for passage in before)

    def _add_answers(self, answers: "AnswerHistory", step: Step, *, has_revisions: bool) -> None:
        for filed, url_then, change in answers.changes(step, has_revisions=has_revisions):
            self._add(_Watched(filed, url_then), step.newer.run, change)

    def _latest(self, url: str) -> Version | None:
        return Version.of(self._published, url) if url in self._published.pages else None

    def _add(self, watched: _Watched, run: StoredRun, change: Change) -> None:
        self._update(watched, run).changes.append(change)

    def _update(self, watched: _Watched, run: StoredRun) -> Update:
        entry = watched.filed.entry
        url_then = watched.url + entry.url.removeprefix(urls.without_fragment(entry.url)).partition(",-")[0]
        update = Update(run.started, self._site, entry.url, url_then, entry.title, watched.filed.folders)
        return self._updates.setdefault((run.started, url_then), update)


def _watch(filed: Filed, snapshot: Snapshot) -> _Watched:
    url = urls.without_fragment(filed.entry.url)
    fetch = snapshot.answer(url) if filed.entry.kind in ("page", "section") else None
    if fetch is None or fetch.page is None:
        return _Watched(filed, url)
    version = Version.of(snapshot, fetch.url)
    return _Watched(filed, fetch.url, version, version)


def _is_notice(unit: Unit) -> bool:
    """Most of a sidebar is about other pages, but a box of dates or fees is worth telling."""
    return unit.is_cued or (unit.matters and any(map(has_cue, unit.headings[-1:])))


def _before_the_cut(found: list[Difference], old: list[Unit], new: list[Unit]) -> list[Difference]:
    """Words at the end of a text that was cut may only have slid across the limit."""
    differing = {unit for difference in found for unit in difference.units}
    sliding = set()
    for units in (old, new):
        for unit in reversed(units):
            if unit not in differing:
                break
            sliding.add(unit)
    return [difference for difference in found if sliding.isdisjoint(difference.units)]


def _has_lost_heading(step: Step, url: str) -> bool:
    old, new = (Version.of(snapshot, url).content for snapshot in (step.older, step.newer))
    if not old or not new:
        return False
    return bool({passage.heading.text for passage in old.passages} - {passage.heading.text for passage in new.passages})
