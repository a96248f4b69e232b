"""Which purposes a label names, and how surely."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from functools import cache, lru_cache
from typing import NamedTuple

from webdir.directory.purpose.vocabulary import EVERY_SITE, Vocabulary
from webdir.text.label_terms import Terms, split_compounds, terms
from webdir.text.phrases import bare, language_file
from webdir.text.words import JAPANESE

VAGUE = 0.7
"""The weight of a phrase that ends in `?`: sites use it for other things too."""
OPEN = 0.85
"""The weight of a phrase that ends in `*`, which any few words may follow."""
MINOR_WORD = 0.12
"""What a filler or a word of the site's own name counts, against 1 for any other word that a phrase leaves over."""
NOT_THE_HEAD = 0.75
"""For a phrase that only qualifies the label's head: "Grants FAQ" is less about grants than about questions."""
INFLECTED = 0.94
"""For the same words in another form or order: "Faculty" is nearer to "faculty" than to "faculties"."""
GENERAL = 0.95
"""For a phrase of every site, so that the sense that the words have on this kind of site comes first."""
MAX_WORDS = 9
_NO_WORDS: frozenset[str] = frozenset()

has_japanese = re.compile(f"[{JAPANESE}\uff66-\uff9f]").search


class Phrase(NamedTuple):
    text: str
    purpose: str
    kind: str
    words: frozenset[str]
    letters: str
    weight: float
    is_open: bool


class Match(NamedTuple):
    phrase: Phrase
    fit: float
    """From 0 to 1: how much of the label the phrase accounts for."""
    strength: float = 0
    """From 0 to 1, with the phrase's weight and how well its kind fits the site. `strongest` fills it in."""


class Phrasebook:
    def __init__(self, vocabulary: Vocabulary, language: str, *, with_japanese: bool = True) -> None:
        """For the labels of sites in this language. Splitting the Japanese phrases takes as long as all the rest."""
        self._language = language
        self._kinds = {EVERY_SITE, *(statement.kind for statement in vocabulary.statements)}
        phrases = [
            _phrase(text, language, statement.key, statement.kind if statement.is_shipped else EVERY_SITE)
            for statement in vocabulary.statements
            for texts in (statement.names.values(), *statement.synonyms.values())
            for text in texts
            if with_japanese or not has_japanese(text)
        ]
        frequency = Counter(word for phrase in phrases for word in phrase.words)
        self._compounds_end_in = set(frequency) if language_file(language).get("has_compounds") else set()
        self._matches = lru_cache(maxsize=1 << 14)(Phrasebook._find)
        self._narrower: dict[frozenset[str], Phrasebook] = {}
        self._by_letters: dict[str, list[Phrase]] = defaultdict(list)
        self._by_rarest_word: dict[str, list[Phrase]] = defaultdict(list)
        for phrase in phrases:
            if not phrase.is_open:
                self._by_letters[phrase.letters].append(phrase)
            if phrase.words:
                self._by_rarest_word[min(sorted(phrase.words), key=frequency.__getitem__)].append(phrase)

    def for_kinds(self, kinds: Collection[str]) -> "Phrasebook":
        """Without the phrases of any other kind of site."""
        key = frozenset({EVERY_SITE, *kinds})
        if key not in self._narrower:
            self._narrower[key] = copy(self)
            self._narrower[key]._kinds = set(key)
        return self._narrower[key]

    def matches(self, label: str, own_words: frozenset[str] = frozenset()) -> list[Match]:
        """The longest phrases in the label. `own_words` are those of the site's name."""
        # Sites share most of their labels, so the answer is kept under all that it depends on.
        return self._matches(self, label, own_words.intersection(terms(label, self._language).words) or _NO_WORDS)

    def _find(self, label: str, own_words: frozenset[str]) -> list[Match]:
        label_terms = split_compounds(terms(label, self._language), self._compounds_end_in)
        within = self._within(label_terms.words) if len(label_terms.words) <= MAX_WORDS else []
        # By its letters too, for a URL's `callforpapers`.
        spelled_so = self._spelled(label)
        if not within and not spelled_so:
            return []
        whole = [Match(phrase, 1) for phrase in spelled_so if phrase not in within]
        if whole and not any(len(phrase.words) == len(label_terms.words) for phrase in within):
            return whole
        for match in _fitted(within, label_terms, label_terms.minor | own_words):
            if match.fit < 1 or match.phrase.is_open or match.phrase in spelled_so:
                whole.append(match)
            elif not _is_another_sense(match.phrase, label, spelled_so):
                whole.append(match._replace(fit=INFLECTED))
        return whole

    def matches_under(self, label: str, above: str) -> list[Match]:
        """Phrases that a label makes only with its menu's heading: "Workshops" under "Calls"."""
        label_terms = terms(label, self._language)
        own, heading = set(label_terms.words), set(terms(above, self._language).words)
        if not own or len(own | heading) > MAX_WORDS:
            return []
        return [
            Match(phrase, 1)
            for phrase in self._within(own | heading)
            if not phrase.is_open
            and own - label_terms.minor <= phrase.words
            and phrase.words - own
            and phrase.words - heading
        ]

    def _within(self, words: Iterable[str]) -> list[Phrase]:
        present = set(words)
        found = (phrase for word in sorted(present) for phrase in self._by_rarest_word.get(word, ()))
        return [phrase for phrase in found if phrase.words <= present and phrase.kind in self._kinds]

    def _spelled(self, text: str) -> list[Phrase]:
        return [phrase for phrase in self._by_letters.get(bare(text), ()) if phrase.kind in self._kinds]


@lru_cache(maxsize=16)
def phrasebook_for(vocabulary: Vocabulary, language: str, main_language: str, with_japanese: bool) -> Phrasebook:
    """Kept, since a build that reports changes files each changed site's earlier pages too."""
    return Phrasebook(vocabulary.for_languages({language, main_language}), language, with_japanese=with_japanese)


@cache
def _phrase(text: str, language: str, purpose: str, kind: str) -> Phrase:
    plain = text.rstrip("?* ")
    is_open = "*" in text[len(plain) :]
    weight = (VAGUE if "?" in text[len(plain) :] else 1) * (OPEN if is_open else 1)
    return Phrase(plain, purpose, kind, frozenset(terms(plain, language).words), bare(plain), weight, is_open)


def _is_another_sense(phrase: Phrase, label: str, spelled_so: list[Phrase]) -> bool:
    """For a phrase with the label's words in another form: "The Department" is not "Departments"."""
    if any(other.kind == phrase.kind for other in spelled_so):
        return True
    noun = phrase.text.split()[1:]
    return len(phrase.words) == len(noun) == 1 and len(bare(label.split()[-1])) > len(bare(noun[0]))


def _fitted(phrases: list[Phrase], label: Terms, minor: frozenset[str]) -> list[Match]:
    def size(words: Iterable[str]) -> float:
        return sum(MINOR_WORD if word in minor else 1 for word in words)

    closed = [phrase for phrase in phrases if not phrase.is_open]
    longest = [phrase for phrase in phrases if not any(phrase.words < other.words for other in closed)]
    # "Visa Information" is about visas, though "information" may be a phrase too.
    telling = [phrase for phrase in longest if not phrase.words <= minor]
    named = frozenset().union(*(phrase.words for phrase in telling if not phrase.is_open))
    head = next((word for word in label.heads if word not in minor), None)
    found = []
    for phrase in longest:
        left = [word for word in label.words if word not in phrase.words]
        if phrase.is_open:
            fit = float(
                label.words[0] in phrase.words
                and 0 < len(left) <= 3
                and (not phrase.words <= minor or named.isdisjoint(left))
            )
        elif label.joint and phrase in telling:
            # Each purpose of "Venue and Hotels" is the label's, the first a little more.
            unknown = size(word for word in left if word not in named)
            fit = (
                len(named)
                / (len(named) + unknown / 2)
                * (1 if not left else 0.95 if label.words[0] in phrase.words else 0.9)
            )
        else:
            fit = len(phrase.words) / (len(phrase.words) + size(left))
            fit = fit**0.75 if head in phrase.words or head is None else fit * NOT_THE_HEAD
        if fit:
            found.append(Match(phrase, fit))
    return found


def strongest(matches: Iterable[Match], kinds: Mapping[str, float]) -> dict[str, Match]:
    """For each purpose, its best match on a site of these kinds."""
    weighed = []
    for match in matches:
        kind = match.phrase.kind
        belief = GENERAL if kind == EVERY_SITE else (1 + math.sqrt(kinds[kind])) / 2
        weighed.append(match._replace(strength=match.fit * match.phrase.weight * belief))
    weighed.sort(key=lambda match: -match.strength)
    best: dict[str, Match] = {}
    for match in weighed:
        # Once a phrase explains the words, their sense in another form is beside the point.
        if match.phrase.words != weighed[0].phrase.words or match.fit >= weighed[0].fit:
            best.setdefault(match.phrase.purpose, match)
    return best
