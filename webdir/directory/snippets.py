"""For each entry, the passage of its page that fits its folder."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import groupby

from webdir import urls
from webdir.analysis.page_reader import PageReader
from webdir.analysis.summary import SiteSummary
from webdir.analysis.titles import shortened, without_anchor_mark
from webdir.directory.model import Entry, Folder, walk, with_entries
from webdir.text.phrases import bare, shipped_phrases
from webdir.text.words import HANGUL, JAPANESE

# Lengths are in columns, where a Japanese character takes two.
MAX_WIDTH = 260
MAX_LINES = 4
MAX_ITEMS = 8
SENTENCE_WIDTH = 70
"""A line at least this wide is taken for prose, and a narrower one for a heading, a label or an item."""

_COLONS = (":", "：")
_WIDE = re.compile(f"[{JAPANESE}{HANGUL}]")
_TRAIL = re.compile(r"[>＞»›/]")
_SENTENCE_END = re.compile(r"[.!?] |[。．！？]")


@dataclass(frozen=True, slots=True)
class _Cue:
    folders: re.Pattern[str]
    lines: re.Pattern[str]


def with_snippets(folders: list[Folder], sites: Sequence[SiteSummary], reader: PageReader) -> list[Folder]:
    filed: dict[str, list[tuple[Folder, Entry]]] = defaultdict(list)
    placements: Counter[str] = Counter()
    cues = {}
    for folder, _ in walk(folders):
        cues[folder] = _cue_of(folder)
        for entry in folder.entries:
            filed[entry.site].append((folder, entry))
            placements[entry.url] += 1

    # Site by site, so that only one site's pages are held at a time.
    snippets: dict[tuple[Folder, int], str] = {}
    for site in sites:
        text = _SiteText(site, reader, [entry for _, entry in filed[site.id]])
        for folder, entry in filed[site.id]:
            is_only_here = placements[entry.url] == 1
            snippets[folder, id(entry)] = _snippet(text.lines_of(entry), entry, folder, cues[folder], is_only_here)

    def entries_of(folder: Folder) -> list[Entry]:
        return [replace(entry, snippet=snippets[folder, id(entry)]) for entry in folder.entries]

    return with_entries(folders, entries_of)


def _snippet(lines: list[str], entry: Entry, folder: Folder, cue: _Cue | None, is_only_here: bool) -> str:
    cued = _cued(lines, cue.lines) if cue else []
    if cued:
        return "\n".join(_fitted(cued[:MAX_LINES]))
    names = [name.casefold() for name in (folder.name, *folder.synonyms)]
    # A page that is named for this folder, and stands in no other, is about it from its first line.
    is_whole = is_only_here and any(name in entry.title.casefold() for name in names)
    return _run_on(_fitted(_about(lines, [] if is_whole else names)[:MAX_ITEMS]))


class _SiteText:
    """The pages of a site's entries, without the lines that it repeats on many of them."""

    def __init__(self, site: SiteSummary, reader: PageReader, entries: Iterable[Entry]) -> None:
        self._boilerplate = site.boilerplate
        by_key = {key: page for page in site.pages for key in page.keys}
        self._summaries = {}
        for entry in entries:
            key = urls.page_key(entry.url)
            if entry.kind in ("page", "section") and key in by_key:
                self._summaries[entry.url] = by_key[key]
        self._pages = reader.read(site, set(self._summaries.values()))

    def lines_of(self, entry: Entry) -> list[str]:
        if entry.url not in self._summaries:
            return []
        page, title = self._pages[self._summaries[entry.url]], bare(entry.title)
        lines = page.text.split("\n")
        if entry.kind == "section":
            # Its text begins at its heading. The same words may stand earlier too, in the page's menu.
            starts = [number for number, line in enumerate(lines) if bare(line) == title]
            lines = lines[starts[-1] :] if starts else []
        elif not page.text:
            lines = [page.description]
        known = {title, bare(page.title), ""}

        def is_idle(line: str) -> bool:
            """A repeat of the title, a breadcrumb trail, or a link such as "Read more"."""
            words, steps = bare(line), [bare(step) for step in _TRAIL.split(line)]
            if len(steps) > 1 and (steps[0] in shipped_phrases("home") or (steps[-1] and steps[-1] in known)):
                return True
            return words in known or any(words in shipped_phrases(kind) for kind in ("stop", "languages"))

        own = (without_anchor_mark(line) for line, _ in groupby(lines) if line not in self._boilerplate)
        return _labelled(line for line in own if len(line) > MAX_WIDTH // 2 or not is_idle(line))


def _labelled(lines: Iterable[str]) -> list[str]:
    """A label such as "Papers due:" joins the short line beneath it, so that neither is shown without the other."""
    joined: list[str] = []
    for line in lines:
        is_value = joined and joined[-1].endswith(_COLONS) and not line.endswith(_COLONS)
        if is_value and max(_width(joined[-1]), _width(line)) < SENTENCE_WIDTH:
            joined[-1] += f" {line}"
        else:
            joined.append(line)
    return joined


def _cue_of(folder: Folder) -> _Cue | None:
    """By the folder's name, or else by a third of its synonyms, which still tell when an editor has renamed it."""
    for names in ([folder.name], folder.synonyms):
        for cue in _cues():
            if names and 3 * sum(bool(cue.folders.search(name)) for name in names) >= len(names):
                return cue
    return None


@cache
def _cues() -> list[_Cue]:
    tables = tomllib.loads(files("webdir.directory").joinpath("snippets.toml").read_text(encoding="utf-8"))

    def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
        return re.compile("|".join(patterns), re.IGNORECASE)

    return [
        _Cue(any_of(word if _WIDE.match(word) else rf"\b{word}\b" for word in table["folders"]), any_of(table["lines"]))
        for table in tables.values()
    ]


def _cued(lines: Sequence[str], pattern: re.Pattern[str]) -> list[str]:
    """The lines that have what is sought. Rows of a list or table go before prose that merely mentions it."""
    found = {number: match for number, line in enumerate(lines) if (match := pattern.search(line))}
    rows = [number for number in found if _width(lines[number]) <= MAX_WIDTH // 2]
    if not rows:
        return [_from_sentence(lines[number], match.start()) for number, match in found.items()][:1]
    first = rows[0]
    if sum(map(str.isalpha, pattern.sub("", lines[first]))) > 12:
        return list(dict.fromkeys(lines[number] for number in rows))
    # A bare value has its label above or beneath it. Which cannot be told, so the lines stay as the page has them.
    has_label_above = first > 0 and _width(lines[first - 1]) < SENTENCE_WIDTH
    return list(lines[first - has_label_above :])


def _about(lines: Sequence[str], names: Sequence[str]) -> list[str]:
    """From the first prose that mentions the folder or stands under a line that does, else from the page's opening."""
    prose = [number for number, line in enumerate(lines) if _width(line) >= SENTENCE_WIDTH]
    for number in prose:
        line = lines[number].casefold()
        if places := [place for name in names if (place := line.find(name)) >= 0]:
            return [_from_sentence(lines[number], min(places)), *lines[number + 1 :]]
        if number and number - 1 not in prose and any(name in lines[number - 1].casefold() for name in names):
            return list(lines[number:])
    return list(lines[prose[0] if prose and prose[0] < MAX_LINES else 0 :])


def _from_sentence(line: str, place: int) -> str:
    """The line, begun late enough for that place to be seen."""
    if _width(line[:place]) < MAX_WIDTH // 2:
        return line
    start = max((end.end() for end in _SENTENCE_END.finditer(line, 0, place)), default=0)
    if _width(line[start:place]) < MAX_WIDTH // 2:
        return line[start:]
    start = place - MAX_WIDTH // 6
    return "…" + line[line.find(" ", start, place) + 1 or start :]


def _fitted(lines: Sequence[str]) -> list[str]:
    """As many whole lines as fit. Only the first is ever cut."""
    taken: list[str] = []
    room = MAX_WIDTH
    for line in lines:
        if (room := room - _width(line)) < 0:
            break
        taken.append(line)
    if len(taken) > 1 and taken[-1].endswith(_COLONS):
        taken.pop()  # it announces what was left out
    if taken or not lines:
        return taken
    return [shortened(lines[0], len(lines[0]) * MAX_WIDTH // _width(lines[0]))]


def _run_on(lines: Sequence[str]) -> str:
    """One paragraph, since a column of names or headings takes much room and says little.

    >>> _run_on(["We meet in May.", "Chairs", "Speakers"])
    'We meet in May. Chairs · Speakers'
    """
    ended = (line if line.endswith((*_COLONS, *".,;!?。．、，！？")) else f"{line} ·" for line in lines[:-1])
    return " ".join([*ended, *lines[-1:]])


def _width(text: str) -> int:
    return len(text) if text.isascii() else len(text) + len(_WIDE.findall(text))
