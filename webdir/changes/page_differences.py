"""How two versions of a page differ.

Units are matched in rounds, from the surest likeness to the weakest, and each round sees only what is left. None looks
at their order, so a page that was only rearranged has no differences.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import product

from webdir.changes.noise import has_value, normalised, patterns
from webdir.changes.units import Unit, is_noise

MIN_LIKENESS = 0.5
MAX_PAIRS = 2500
"""Where more were rewritten under one heading, the units are told as removed and added, not weighed pair by pair."""

_TOKEN = re.compile(r"[a-zà-ɏЀ-ӿ]+|\d+|\w")


@dataclass(frozen=True, slots=True)
class Difference:
    before: Unit | None
    after: Unit | None

    @property
    def units(self) -> list[Unit]:
        return [unit for unit in (self.before, self.after) if unit]

    @property
    def unit(self) -> Unit:
        """The newer one, if there are two."""
        return self.units[-1]

    @property
    def matters(self) -> bool:
        return any(unit.matters for unit in self.units)

    @property
    def is_swap_of_prose(self) -> bool:
        """Whether one sentence gave way to another on something else, and neither is one to rely on."""
        if not self.before or not self.after or self.matters:
            return False
        is_prose = self.before.is_sentence and self.after.is_sentence
        return is_prose and _likeness(self.before, self.after) < MIN_LIKENESS


def differences(old: list[Unit], new: list[Unit]) -> list[Difference]:
    """In the order of the page."""
    # A heading or label that only one version has was renamed, and does not tell places apart.
    names = {name for unit in old for name in unit.place} & {name for unit in new for name in unit.place}

    def place(unit: Unit) -> tuple[str, ...]:
        return tuple(name for name in unit.place if name in names)

    rest = _Unmatched(old, new)
    rest.take(lambda unit: (unit.place, unit.key))
    rest.take(lambda unit: unit.key if unit.is_name else (place(unit), unit.key))
    rest.old = [unit for unit in rest.old if not is_noise(unit)]
    rest.new = [unit for unit in rest.new if not is_noise(unit)]
    # Two prices that changed places are two changes, so these go before what merely moved.
    pairs = rest.take(lambda unit: (place(unit), unit.is_name) if unit.labels else None)
    pairs += rest.take(lambda unit: (place(unit), _without_values(unit)))
    moved = rest.take(lambda unit: unit.key)
    pairs += [(before, after) for before, after in moved if _is_rescheduled(before, after)]
    rest.take(_listed_items)
    pairs += rest.take_similar(place)
    pairs += rest.take_replaced(place)

    found = [Difference(before, after) for before, after in pairs]
    found += [Difference(unit, None) for unit in rest.old] + [Difference(None, unit) for unit in rest.new]
    return sorted(found, key=lambda difference: difference.unit.position)


class _Unmatched:
    def __init__(self, old: list[Unit], new: list[Unit]) -> None:
        self.old, self.new = old, new
        self._partners: dict[Unit, Unit] = {}
        self._all_old, self._all_new = old, new

    def take(self, identity: Callable[[Unit], Hashable]) -> list[tuple[Unit, Unit]]:
        """Match the units of equal identity, in their order. None matches nothing."""
        waiting: dict[Hashable, deque[Unit]] = defaultdict(deque)
        for unit in self.old:
            waiting[identity(unit)].append(unit)
        waiting.pop(None, None)
        pairs = []
        for unit in self.new:
            if alike := waiting.get(identity(unit)):
                pairs.append((alike.popleft(), unit))
        return self._settle(pairs)

    def take_similar(self, place: Callable[[Unit], Hashable]) -> list[tuple[Unit, Unit]]:
        """Match the units of one place that share most of their words, the most alike first."""
        old, new = _grouped(self.old, place), _grouped(self.new, place)
        pairs = []
        for where, units in old.items():
            if len(units) * len(new[where]) > MAX_PAIRS:
                continue
            likeness = {pair: _likeness(*pair) for pair in product(units, new[where])}
            taken: set[Unit] = set()
            for pair in sorted(likeness, key=likeness.__getitem__, reverse=True):
                if likeness[pair] >= MIN_LIKENESS and taken.isdisjoint(pair):
                    taken.update(pair)
                    pairs.append(pair)
        return self._settle(pairs)

    def take_replaced(self, place: Callable[[Unit], Hashable]) -> list[tuple[Unit, Unit]]:
        """Match a unit with the one that now stands in its place, after the same neighbour."""
        unmatched = set(self.new)
        pairs = []
        for unit in self.old:
            neighbour = self._partners.get(self._all_old[unit.position - 1]) if unit.position else None
            if unit.position and not neighbour:
                continue
            position = neighbour.position + 1 if neighbour else 0
            for heir in self._all_new[position : position + 1]:
                if heir in unmatched and (place(heir), heir.is_name) == (place(unit), unit.is_name):
                    unmatched.remove(heir)
                    self._partners[unit] = heir
                    pairs.append((unit, heir))
        return self._settle(pairs)

    def _settle(self, pairs: list[tuple[Unit, Unit]]) -> list[tuple[Unit, Unit]]:
        self._partners.update(pairs)
        taken = {after for _, after in pairs}
        self.old = [unit for unit in self.old if unit not in self._partners]
        self.new = [unit for unit in self.new if unit not in taken]
        return pairs


def _grouped(units: list[Unit], place: Callable[[Unit], Hashable]) -> dict[Hashable, list[Unit]]:
    groups = defaultdict(list)
    for unit in units:
        groups[place(unit)].append(unit)
    return groups


def _without_values(unit: Unit) -> str | Unit:
    """What stays of a line when its date or price changes. A line without one is like no other."""
    rest, count = patterns().value.subn("#", normalised(unit.text.text))
    return rest if count else unit


def _is_rescheduled(before: Unit, after: Unit) -> bool:
    """Whether the same words now stand under another day, time or price."""
    old, new = ((*unit.headings, *unit.labels) for unit in (before, after))
    old_values, new_values = (set(filter(has_value, names)) for names in (old, new))
    return bool(old_values and new_values) and old_values != new_values


def _listed_items(unit: Unit) -> frozenset[str] | None:
    """Of a line such as "Ada, Ben and Cy", whose order means nothing."""
    items = re.split(r" ?[,、|·] ?(?:and )?| and ", normalised(unit.text.text).rpartition(":")[2].strip(" ."))
    return frozenset([*items, unit.text.text.rpartition(":")[0]]) if len(items) > 2 and not unit.matters else None


def _likeness(before: Unit, after: Unit) -> float:
    old, new = (_TOKEN.findall(unit.text.text.casefold()) for unit in (before, after))
    return SequenceMatcher(None, old, new).quick_ratio()
