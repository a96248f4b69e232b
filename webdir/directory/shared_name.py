"""Equations 9 and 10: a directory is named by the run of morphemes that covers most of its anchors."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import lcm

from webdir.text.words import morphemes, tidy

_Occurrence = tuple[str, int]
"""A lemma, and which time it occurs: 1 for the first."""


def directory_name(anchors: Mapping[str, int]) -> str:
    """`anchors` says how often each text is used. A tie goes to the commoner text, the earlier, the longer run.

    >>> directory_name({"Call for Papers": 2, "Second call for papers": 1, "Papers": 1})
    'Call for Papers'
    """
    texts = sorted((text for text in anchors if morphemes(text)), key=lambda text: -anchors[text])
    if len(texts) == 1:
        return texts[0]
    lemmas = [_lemmas(text) for text in texts]
    unit = lcm(*map(len, lemmas))  # keeps the sums whole, so that ties are exact
    shares = [anchors[text] * unit // len(own) for text, own in zip(texts, lemmas, strict=True)]
    holders: dict[_Occurrence, set[int]] = defaultdict(set)
    for number, own in enumerate(lemmas):
        for occurrence in _occurrences(own):
            holders[occurrence].add(number)

    # For each bag of morphemes, the anchors that hold all of it, and the sum of equation 9 over them.
    covers: dict[frozenset[_Occurrence], tuple[set[int], int]] = {}
    best = (0, 0, 0, 0)  # the sum, and then what breaks a tie
    for number, own in enumerate(lemmas):
        for start in range(len(own)):
            bag: frozenset[_Occurrence] = frozenset()
            holding: set[int] = set()
            for length, occurrence in enumerate(_occurrences(own[start:]), 1):
                bag |= {occurrence}
                if bag not in covers:
                    holding = holding & holders[occurrence] if holding else holders[occurrence]
                    covers[bag] = holding, length * sum(map(shares.__getitem__, holding))
                holding, cover = covers[bag]
                if len(holding) == 1 and start:
                    break  # this anchor alone holds it, and the whole anchor covers more of that
                best = max(best, (cover, -number, length, -start))
    _, number, length, start = best
    return _as_written(texts[-number], -start, length)


def _lemmas(text: str) -> list[str]:
    return [morpheme.lemma for morpheme in morphemes(text)]


def _occurrences(lemmas: Sequence[str]) -> Iterator[_Occurrence]:
    """Numbers the repeats, since an anchor that has a morpheme once does not hold a run that has it twice."""
    seen: dict[str, int] = {}
    for lemma in lemmas:
        seen[lemma] = seen.get(lemma, 0) + 1
        yield lemma, seen[lemma]


def _as_written(text: str, start: int, length: int) -> str:
    words = morphemes(text)
    if length == len(words):
        return text
    return tidy(text)[words[start].start : words[start + length - 1].end]
