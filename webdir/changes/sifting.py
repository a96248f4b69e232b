"""From the differences on a site's pages to the changes that are told.

Some noise shows only beside other pages and other crawls, so this sees all of one site's differences together.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from webdir.changes.change import MAX_WORDS_LENGTH, Change, Kind, Update, around_the_difference
from webdir.changes.noise import has_cue, is_bare_value
from webdir.changes.page_differences import Difference
from webdir.changes.units import Unit
from webdir.page.content import Text, joined
from webdir.text.phrases import bare

MIN_PAGES_OF_TEMPLATE = 3
MAX_CONTEXT_LENGTH = 80

_QUOTATION = re.compile(r"[\"“„«「『].{15,}[\"”“»」』](?:\s*[-–—―~(].{1,60})?")


@dataclass(slots=True)
class Revision:
    """How one entry differs between two crawls."""

    update: Update
    since: str
    """When the earlier crawl began."""
    differences: list[Difference]
    is_section: bool


def tell(revisions: list[Revision]) -> None:
    """Add to each revision's update the changes that are worth telling."""
    rotating = _rotating(revisions)
    by_crawl: dict[str, list[Revision]] = defaultdict(list)
    for revision in revisions:
        revision.differences = [one for one in revision.differences if one not in rotating]
        by_crawl[revision.update.time].append(revision)
    for together in by_crawl.values():
        _drop_repeats(together)
        for revision in together:
            revision.update.changes += _changes(revision)


def _rotating(revisions: list[Revision]) -> set[Difference]:
    """Clocks, quotations, and prose that is swapped crawl after crawl or on many pages at once."""
    rotating = set()
    swaps: list[tuple[Revision, Difference]] = []
    for revision in revisions:
        for difference in revision.differences:
            if _is_clock(difference, revision):
                rotating.add(difference)
            elif difference.is_swap_of_prose:
                swaps.append((revision, difference))

    swapped_at = {(revision.update.url, swap.unit.place, revision.update.time) for revision, swap in swaps}
    swapped_since = {(revision.update.url, swap.unit.place, revision.since) for revision, swap in swaps}
    pages = Counter(time for _, time in {(url, time) for url, _, time in swapped_at})
    for revision, swap in swaps:
        url, place, time = revision.update.url, swap.unit.place, revision.update.time
        is_repeated = (url, place, revision.since) in swapped_at or (url, place, time) in swapped_since
        is_quotation = all(_QUOTATION.fullmatch(unit.text.text) for unit in swap.units)
        if is_repeated or is_quotation or pages[time] >= MIN_PAGES_OF_TEMPLATE:
            rotating.add(swap)
    return rotating


def _is_clock(difference: Difference, revision: Revision) -> bool:
    """Whether it is a bare date that was, both times, the day of the crawl in some time zone."""
    if len(difference.units) < 2 or not is_bare_value(difference.unit.text.text):
        return False
    if any(map(has_cue, difference.unit.labels)) or difference.unit.row:
        return False
    for unit, moment in zip(difference.units, (revision.since, revision.update.time), strict=True):
        numbers = {int(number) for number in re.findall(r"\d{1,4}", unit.text.text)}
        days = [datetime.fromisoformat(moment) + timedelta(hours=hours) for hours in (-12, 0, 14)]
        if not any({day.year, day.day} <= numbers for day in days):
            return False
    return True


def _drop_repeats(revisions: list[Revision]) -> None:
    """A change to what many pages share is told once if it matters, and words that went to another page not at all."""
    pages: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for revision in revisions:
        for difference in revision.differences:
            pages[_identity(difference)].add(_page_of(revision))

    first: dict[tuple[str, ...], list[Revision]] = defaultdict(list)
    for revision in sorted(revisions, key=lambda revision: not revision.is_section):
        kept = []
        for difference in revision.differences:
            identity = _identity(difference)
            before, after, *place = identity
            is_template = len(pages[identity]) >= MIN_PAGES_OF_TEMPLATE
            is_shared = is_template or difference.unit.passage.area != "body"
            others = [other for other in first[identity] if other is not revision]
            is_told = any(is_shared or _page_of(other) == _page_of(revision) for other in others)
            has_moved = not (before and after) and (after, before, *place) in pages
            if not (is_told or has_moved or (is_template and not difference.matters)):
                kept.append(difference)
                first[identity].append(revision)
        revision.differences = kept


def _identity(difference: Difference) -> tuple[str, ...]:
    before, after, unit = difference.before, difference.after, difference.unit
    return before.key if before else "", after.key if after else "", *unit.labels


def _page_of(revision: Revision) -> str:
    return revision.update.url.partition("#")[0]


def _changes(revision: Revision) -> Iterator[Change]:
    """Words that were replaced come first. What was added or removed in one piece is one change."""
    title = revision.update.title
    pairs = [(one.before, one.after) for one in revision.differences if one.before and one.after]
    for before, after in sorted(pairs, key=lambda pair: not pair[1].matters):
        old, new = before.text, after.text
        if before.key == after.key:
            # The words are the same, so the news is what they stand under.
            old, new = (Text(": ".join([*_context(unit, title), unit.text.text])) for unit in (before, after))
            yield Change(Kind.PASSAGE, *around_the_difference(old, new))
        else:
            yield Change(Kind.PASSAGE, *around_the_difference(old, new), _context(after, title))
    for piece in _pieces([one.after for one in revision.differences if one.after and not one.before]):
        yield Change(Kind.PASSAGE, *around_the_difference(Text(), _text_of(piece)), _context_of(piece, title))
    for piece in _pieces([one.before for one in revision.differences if one.before and not one.after]):
        yield Change(Kind.PASSAGE, *around_the_difference(_text_of(piece), Text()), _context_of(piece, title))


def _pieces(units: list[Unit]) -> list[list[Unit]]:
    pieces: list[list[Unit]] = []
    for unit in units:
        last = pieces[-1][-1] if pieces else None
        follows = last and (last.position + 1, last.row) == (unit.position, unit.row) and last.passage is unit.passage
        if follows and len(_text_of([*pieces[-1], unit]).text) <= MAX_WORDS_LENGTH:
            pieces[-1].append(unit)
        else:
            pieces.append([unit])
    return pieces


def _text_of(piece: list[Unit]) -> Text:
    if len(piece) == 1:
        return piece[0].text
    parts = [unit.text if unit.is_name else joined([Text(unit.column), unit.text], ": ") for unit in piece]
    return joined(parts, " " if all(unit.is_sentence for unit in piece[:-1]) else " | ")


def _context_of(piece: list[Unit], title: str) -> tuple[str, ...]:
    return _context(piece[0], title, with_labels=len(piece) == 1 or not piece[0].row)


def _context(unit: Unit, title: str, *, with_labels: bool = True) -> tuple[str, ...]:
    headings = [heading for heading in unit.headings if bare(heading) != bare(title)][-2:]
    names = dict.fromkeys(filter(None, (*headings, *(unit.labels if with_labels else ()))))
    return tuple(name if len(name) <= MAX_CONTEXT_LENGTH else f"{name[:MAX_CONTEXT_LENGTH]}…" for name in names)
