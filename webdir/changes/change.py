"""A change, as the publishers get it."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from webdir.changes.noise import patterns
from webdir.page.content import Text

MAX_WORDS_LENGTH = 400
MARGIN = 80
"""How many characters of a long text are kept before the first that differs."""

_WORD = r"[\d,.]*\d|[A-Za-zÀ-ɏЀ-ӿ]+|[一-鿿々]+|[ァ-ヿ]+|[가-힣]+|."


class Kind(StrEnum):
    NEW = "new"
    GONE = "gone"
    ANSWER = "answer"
    PASSAGE = "passage"


@dataclass(frozen=True, slots=True)
class Change:
    kind: Kind
    before: Text = field(default_factory=Text)
    after: Text = field(default_factory=Text)
    """For an entry that is new or gone, one of the two is its title."""
    context: tuple[str, ...] = ()
    """The headings, row, column or label that the words stand under, outermost first. For an answer, its question."""
    question: str = ""
    """The id of the question, for an answer."""

    def differing(self) -> tuple[slice, slice]:
        """The part of `before` and of `after` that differs. A word, date or price is never cut.

        >>> change = Change(Kind.PASSAGE, Text("It costs S$1,200 now."), Text("It costs S$1,900 now."))
        >>> change.after.text[change.differing()[1]]
        'S$1,900'
        """
        old, new = _words(self.before.text), _words(self.after.text)
        start = _shared(old, new)
        end = _shared(old[start:][::-1], new[start:][::-1])
        first = len("".join(old[:start]))
        return slice(first, len("".join(old[: len(old) - end]))), slice(first, len("".join(new[: len(new) - end])))


@dataclass(slots=True)
class Update:
    """All that one crawl found changed at one address."""

    time: str
    """When the crawl of the site began, in ISO 8601."""
    site: str
    url: str
    """The newest address that is known for it."""
    url_then: str
    title: str
    folders: tuple[str, ...]
    """The ids of the published folders that it is or was filed in. There may be none."""
    changes: list[Change] = field(default_factory=list)

    @property
    def date(self) -> str:
        return self.time[:10]

    @property
    def id(self) -> str:
        """It rests only on what the crawl saw, so it outlasts rebuilds, corrections and a later move of the page."""
        return hashlib.sha256(f"{self.site} {self.time} {self.url_then}".encode()).hexdigest()[:32]


def around_the_difference(before: Text, after: Text) -> tuple[Text, Text]:
    """Both texts, cut to a length that can be shown."""
    if max(len(before.text), len(after.text)) <= MAX_WORDS_LENGTH:
        return before, after
    start = max(_shared(before.text, after.text) - MARGIN, 0)
    return _cut(before, start), _cut(after, start)


def _cut(text: Text, start: int) -> Text:
    """Between words, since half of a price is another price."""
    ends = [0]
    for word in _words(text.text):
        ends.append(ends[-1] + len(word))
    first = max(end for end in ends if end <= start)
    last = max(end for end in ends if end <= first + MAX_WORDS_LENGTH)
    return text.excerpt(first, last if last > first else first + MAX_WORDS_LENGTH)


def _words(text: str) -> list[str]:
    return re.findall(f"{patterns().value.pattern}|{_WORD}", text, re.IGNORECASE | re.DOTALL)


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    """How many words or characters both begin with."""
    for number, (word, other_word) in enumerate(zip(one, other, strict=False)):
        if word != other_word:
            return number
    return min(len(one), len(other))
