"""The snippet of a page that has dates, prices, hours or addresses: those values, each with its label."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from webdir.directory.excerpt import Excerpt
from webdir.directory.snippets.folder_cues import Cue
from webdir.directory.snippets.page_lines import COLONS, MAX_WIDTH, PageLine, fitted, fitted_around, width
from webdir.directory.snippets.small_table import table_excerpt
from webdir.page.content import Table

MAX_LINES = 8
MAX_ROW_WIDTH = MAX_WIDTH // 2
"""A wider line is prose that mentions a value, and no row of a list."""
MAX_LETTERS_IN_BARE_VALUE = 12
"""A weekday or a time zone is no label."""


def cued_excerpt(lines: Sequence[PageLine], cue: Cue, is_title: Callable[[str], bool]) -> Excerpt | None:
    """`is_title` tells the lines that only repeat what the entry or its folder is called."""
    with_value = [line for line in lines if _has_value(line, cue)]
    rows = [line for line in with_value if _is_row(line, cue)]
    if not rows:
        return _mention(with_value, cue)

    first = _best_start(rows, cue)
    if first.table:
        heading = first.passage.heading.live
        has_more = any(line.table is not first.table for line in rows)
        is_its_heading = first.passage.blocks[0] is first.table or _is_about(first, cue)
        caption = heading if is_its_heading and not is_title(heading) else ""
        return table_excerpt(first.table, _first_row(first.table, cue), caption, has_more)

    scope = _scope(lines, first, cue)
    values = set(rows[rows.index(first) :]).intersection(scope)
    chosen = _with_neighbours(scope, first, values) if _is_bare(first, cue.value) else _with_labels(scope, values)
    chosen = [line for line in chosen if line in values or not is_title(line.text)]
    shown = _as_many_as_fit(chosen, values)
    has_more = not set(shown).issuperset(set(with_value).intersection(scope).union(rows))
    return Excerpt([[fitted(line.words, MAX_ROW_WIDTH)] for line in shown], has_more=has_more)


def _has_value(line: PageLine, cue: Cue) -> bool:
    if cue.value.search(line.text):
        return True
    if not line.table or not cue.bare_cell or not _is_about(line, cue):
        return False
    return any(cue.bare_cell.fullmatch(cell) for cell in line.text.split(" | ")[1:])


def _is_row(line: PageLine, cue: Cue) -> bool:
    """A long line is a row only if it begins with its value, as in "3 August: The doors open at …"."""
    return bool(line.table or width(line.text) <= MAX_ROW_WIDTH or cue.value.match(line.text))


def _is_about(line: PageLine, cue: Cue) -> bool:
    """Whether its own heading, or its table's caption, names the subject."""
    caption = line.table.caption.text if line.table else ""
    return bool(cue.subject.search(f"{' '.join(line.passage.trail[-1:])} {caption}"))


def _mention(lines: Sequence[PageLine], cue: Cue) -> Excerpt | None:
    for line in lines:
        if match := cue.value.search(line.text):
            return Excerpt([[fitted_around(line.words, match.start())]], has_more=len(lines) > 1)
    return None


def _best_start(rows: Sequence[PageLine], cue: Cue) -> PageLine:
    """The first row of the best list or table: one with several values, and then one whose heading fits."""
    sizes = Counter(id(line.table or line.passage) for line in rows)
    under_heading = Counter(line.passage.above for line in rows if line.is_heading or _is_alone(line, sizes))

    def rank(line: PageLine) -> tuple[bool, bool, bool]:
        # Where each value has a heading of its own, the passages beside one another are the list.
        has_several = not _is_alone(line, sizes) or (bool(line.passage.above) and under_heading[line.passage.above] > 1)
        is_under_subject = any(cue.subject.search(heading) for heading in line.passage.trail)
        return has_several, is_under_subject, line.table is not None

    return max(rows, key=rank)


def _is_alone(line: PageLine, sizes: Counter[int]) -> bool:
    return sizes[id(line.table or line.passage)] == 1


def _first_row(table: Table, cue: Cue) -> int:
    """Where the values begin, if that is far down. Otherwise the table is shown from its top."""
    for number, row in enumerate(table.rows):
        if any(cue.value.search(cell.text) for cell in row):
            return number if number > table.heading_rows + 2 else 0
    return 0


def _scope(lines: Sequence[PageLine], first: PageLine, cue: Cue) -> Sequence[PageLine]:
    """The lines round the first value, within the section that is about the subject and up to any table."""
    trail = first.passage.trail
    about = [number for number, heading in enumerate(trail) if cue.subject.search(heading)]
    # "Abstract deadline" over one date heads only a part of the list, so the outermost such heading counts.
    section = trail[: about[0] + 1] if about else ()

    def belongs(line: PageLine) -> bool:
        return not line.table and (line.passage.trail[: len(section)] == section or _is_about(line, cue))

    start = end = lines.index(first)
    while start > 0 and belongs(lines[start - 1]):
        start -= 1
    while end < len(lines) and belongs(lines[end]):
        end += 1
    return lines[start:end]


def _is_bare(line: PageLine, value: re.Pattern[str]) -> bool:
    rest = value.sub("", line.text)
    has_label = bool(re.search(r"[^\W\d]\s*[:：]", rest))
    return not has_label and sum(map(str.isalpha, rest)) <= MAX_LETTERS_IN_BARE_VALUE


def _with_labels(scope: Sequence[PageLine], values: set[PageLine]) -> list[PageLine]:
    """The values, each after the heading and the list items that it stands under: these name its track or group."""
    chosen = []
    waiting: list[PageLine] = []
    for line in scope:
        if line.is_heading:
            waiting = [outer for outer in waiting if outer.is_heading and outer.text in line.passage.above]
        elif line.depth:
            waiting = [outer for outer in waiting if outer.depth < line.depth]
        else:
            waiting = [outer for outer in waiting if outer.is_heading or (line in values and not outer.depth)]

        if line in values:
            chosen += [*waiting, line]
            waiting = []
        elif _could_be_label(line):
            if not line.is_heading:
                waiting = [outer for outer in waiting if outer.is_heading or outer.depth < line.depth]
            waiting.append(line)
    return chosen


def _could_be_label(line: PageLine) -> bool:
    """A sentence is none, and nor is a line that has a label and a value of its own."""
    has_own_value = any(colon in line.text[:-1] for colon in COLONS)
    return line.is_short and (line.is_heading or not (has_own_value or line.text.endswith((".", "。", "!"))))


def _with_neighbours(scope: Sequence[PageLine], first: PageLine, values: set[PageLine]) -> list[PageLine]:
    """A bare value has its label above or beneath it. Which cannot be told, so the lines stay as the page has them."""
    numbers = [number for number, line in enumerate(scope) if line in values]
    start, end = numbers[0], numbers[-1] + 1
    if start > 0 and width(scope[start - 1].text) <= MAX_ROW_WIDTH:
        start -= 1
    if end < len(scope) and _could_be_label(scope[end]) and scope[end].passage is scope[end - 1].passage:
        end += 1
    own_heading = [line for line in scope[:start] if line.is_heading and line.passage is first.passage]
    return [*own_heading, *scope[start:end]]


def _as_many_as_fit(chosen: Sequence[PageLine], values: set[PageLine]) -> list[PageLine]:
    shown = []
    room = 2 * MAX_WIDTH
    for line in chosen[:MAX_LINES]:
        room -= min(width(line.text), MAX_ROW_WIDTH)
        if room < 0:
            break
        shown.append(line)
    if len(shown) < len(chosen):
        # A label at the end would announce what was left out, and a value there may have lost the label beneath it.
        while len(shown) > 1 and shown[-1] not in values and chosen[0] not in values:
            shown.pop()
    return shown
