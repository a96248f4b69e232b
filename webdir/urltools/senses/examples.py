"""The examples of one term and their labels, in a JSON Lines file that is only ever added to.

So several people can label at once, an interrupted session loses nothing, and copies that
were labelled apart merge when they are joined end to end.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from webdir.categories.tokens import has_term, squeeze
from webdir.categories.url_parts import parse_url
from webdir.errors import WebdirError
from webdir.helpers.user_files import read_text
from webdir.urltools.hits import Hit, Warn, parse_hit

FORMAT = 1
UNSURE = "?"
_LABEL_COLUMN = re.compile(r"sense(?:[\s_-]+(.+))?")
"""In a table of hits, a column `sense_ann` or `Sense Ann` holds the labels that `ann` gave."""


@dataclass(slots=True)
class Example:
    url: str
    title: str = ""
    snippet: str = ""
    size: int | None = None
    labels: dict[str, str] = field(default_factory=dict)
    """The sense by the name of who gave it."""

    @property
    def sense(self) -> str | None:
        """What more than half of those who labelled it say."""
        votes = Counter(self.labels.values())
        for sense, count in votes.items():
            if sense != UNSURE and 2 * count > votes.total():
                return sense
        return None


class ExampleFile:
    def __init__(self, path: Path, warn: Warn) -> None:
        self.path = path
        self.term = ""
        self.senses: list[str] = []
        self.examples: dict[str, Example] = {}
        for number, line in enumerate(read_text(path).split("\n"), 1):
            if not line.strip():
                continue
            try:
                self._apply(json.loads(line.lstrip("\ufeff")))
            except _OtherFileError:
                raise
            except (ValueError, TypeError, KeyError, RecursionError, WebdirError):
                if not self.term:
                    break
                warn(f"{path}: line {number} is damaged, and is left out")
        if not self.term:
            raise WebdirError(f"{path} is not a file of examples: make one with `webdir senses collect`")

    @classmethod
    def for_term(cls, path: Path, term: str, warn: Warn) -> "ExampleFile":
        """Starts the file if there is none."""
        if not path.exists() or not path.stat().st_size:
            _append(path, [{"format": FORMAT, "term": term}])
        file = cls(path, warn)
        if squeeze(file.term) != squeeze(term):
            raise WebdirError(f"{path} holds examples of {file.term!r}, not of {term!r}")
        return file

    def add_senses(self, senses: Iterable[str]) -> None:
        new = [sense for sense in map(sense_name, senses) if sense not in (*self.senses, UNSURE, "")]
        if new:
            self._record([{"senses": new}])

    def label(self, example: Example, labeller: str, sense: str) -> None:
        self._record([{"url": example.url, "by": labeller, "sense": sense}])

    def collect(self, hits: Iterable[Hit], *, limit: int, per_site: int) -> int:
        """Adds the hits whose path has the term, and returns their number. Labelled hits pass both limits."""
        before = len(self.examples)
        sites = Counter(parse_url(url).server.site for url in self.examples)
        for hit in hits:
            url = parse_url(hit.url)
            meant_for = str(hit.fields.get("term") or self.term)
            if not has_term(url.steps, self.term) or squeeze(meant_for) != squeeze(self.term):
                continue
            labels = dict(_labels_of(hit))
            has_room = len(self.examples) < limit and sites[url.server.site] < per_site
            if hit.url not in self.examples and (labels or has_room):
                sites[url.server.site] += 1
                self._record([{"url": hit.url, "title": hit.title, "snippet": hit.snippet, "size": hit.size}])
            for labeller, sense in labels.items():
                if labeller not in self.examples[hit.url].labels:
                    self.label(self.examples[hit.url], labeller, sense)
        return len(self.examples) - before

    def _record(self, records: list[dict[str, Any]]) -> None:
        _append(self.path, records)
        for record in records:
            self._apply(record)

    def _apply(self, record: Any) -> None:
        match record:
            case {"format": version} if str(version) != str(FORMAT):
                raise _OtherFileError(f"{self.path} has format {version!r}, and this release reads format {FORMAT}")
            case {"format": _, "term": str(term)}:
                if self.term and squeeze(term) != squeeze(self.term):
                    raise _OtherFileError(f"{self.path} mixes examples of {self.term!r} and of {term!r}")
                self.term = term
            case {"senses": list(senses)} if self.term:
                self.senses = list(dict.fromkeys([*self.senses, *(sense_name(str(sense)) for sense in senses)]))
            case {"url": str(url), "by": str(labeller), "sense": str(sense)}:
                self.examples[url].labels[labeller] = sense = sense_name(sense)
                if sense not in (*self.senses, UNSURE):
                    self.senses.append(sense)
            case {"url": str(url)} if self.term and "by" not in record:
                hit = parse_hit(record)
                self.examples.setdefault(url, Example(url, hit.title, hit.snippet, hit.size))
            case _:
                raise ValueError(record)


class _OtherFileError(WebdirError):
    """The file is not damaged, but has another format or another term, so reading must stop."""


def sense_name(text: str) -> str:
    return "-".join(text.lower().split())


def _labels_of(hit: Hit) -> Iterator[tuple[str, str]]:
    for column, sense in hit.fields.items():
        match = _LABEL_COLUMN.fullmatch(column)
        if match and isinstance(sense, str) and sense.strip():
            yield sense_name(match[1] or column), sense_name(sense)


def _append(path: Path, records: list[dict[str, Any]]) -> None:
    lines = "".join(json.dumps(record) + "\n" for record in records).encode("ascii")
    try:
        with path.open("a+b", buffering=0) as file:
            file.seek(max(file.tell() - 1, 0))
            ends_in_newline = file.read(1) in (b"", b"\n")
            # One write to a file opened for appending never mixes with another person's.
            file.write(lines if ends_in_newline else b"\n" + lines)
    except OSError as error:
        raise WebdirError(f"cannot write {path}: {error.strerror}") from error
