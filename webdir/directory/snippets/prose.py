"""The snippet of a page that has no dates, prices or the like to show: a few lines of what it says."""

from collections.abc import Sequence

from webdir.directory.excerpt import Excerpt
from webdir.directory.snippets.page_lines import COLONS, MAX_WIDTH, PageLine, fitted, fitted_around, width
from webdir.directory.snippets.small_table import table_excerpt
from webdir.page.content import Text, joined

MAX_ITEMS = 8
MAX_LINES_BEFORE_OPENING = 4

_ENDINGS = (*COLONS, *".,;!?。．、，！？…")


def prose_excerpt(lines: Sequence[PageLine], names: Sequence[str]) -> Excerpt | None:
    """From where the page first speaks of one of the names, which are in lower case, or else from its opening."""
    if not lines:
        return None
    start, place = _start(lines, names)
    first, *rest = lines[start:]
    if first.table:
        return table_excerpt(first.table)
    if first.is_heading and rest and rest[0].table:
        return table_excerpt(rest[0].table, caption=first.text)

    taken = [fitted_around(first.words, place) if place else fitted(first.words, MAX_WIDTH)]
    room = MAX_WIDTH - width(taken[0].text)
    for line in rest[: MAX_ITEMS - 1]:
        room -= width(line.text)
        # Run together, a table's values would lose their columns.
        if room < 0 or line.table or taken[-1].text.endswith("…"):
            break
        taken.append(line.words)
    while len(taken) > 1 and (taken[-1].text.endswith(COLONS) or rest[len(taken) - 2].is_heading):
        taken.pop()  # it announces what was left out
    if len(taken) <= len(rest) and not taken[-1].text.endswith("…"):
        return Excerpt([[joined([_run_on(taken), Text("…")])]])
    return Excerpt([[_run_on(taken)]])


def _start(lines: Sequence[PageLine], names: Sequence[str]) -> tuple[int, int]:
    """The first prose that has a name or stands under a short line that does, and the name's place in it."""
    prose = [number for number, line in enumerate(lines) if not line.is_short and not line.table]
    for number in prose if names else ():
        text = lines[number].text.lower()
        places = [text.find(name) for name in names if name in text]
        if places:
            return number, min(*places, len(lines[number].text))
        above = lines[number - 1]
        if number and above.is_short and any(name in above.text.lower() for name in names):
            return number, 0
    has_early_prose = prose and prose[0] < MAX_LINES_BEFORE_OPENING
    return prose[0] if has_early_prose else 0, 0


def _run_on(lines: Sequence[Text]) -> Text:
    """One paragraph, since a column of names or headings takes much room and says little."""
    parts = []
    for line in lines[:-1]:
        parts.append(line)
        if not line.text.endswith(_ENDINGS):
            parts.append(Text("·"))
    return joined([*parts, lines[-1]])
