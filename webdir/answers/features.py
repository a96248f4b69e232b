"""How well a statement fits a question, as numbers that `knowledge/weights.toml` weighs."""

import math
import re
from collections import Counter, defaultdict
from typing import NamedTuple

from webdir.answers.keywords import Keyword, Query
from webdir.answers.lexicon import ROLES, Terms, terms_of
from webdir.answers.questions import ValueType
from webdir.answers.short_passages import shape_asked_by
from webdir.answers.site_reading import SiteReading, year_in
from webdir.answers.statements import Statement
from webdir.answers.values.found import Part

ZONE_WEIGHTS = (1.0, 0.7, 0.7, 0.5)
"""What a word counts in the label, near it, in the headings above it, and in the names of its page."""
MIN_RARITY = 0.5
UNKNOWN_RARITY = 0.6
"""Of a word that the site never uses with a value. It may be the asker's own way of speaking."""

Features = dict[str, float]


class _Zones(NamedTuple):
    """The words around a value, from the nearest to the farthest."""

    label: Terms
    near: Terms
    headings: Terms
    page: Terms


def features_of(statements: list[Statement], query: Query, reading: SiteReading) -> list[Features]:
    describer = _Describer(statements, query, reading)
    described = [
        describer.describe(statement, zones) for statement, zones in zip(statements, describer.zones, strict=True)
    ]
    _add_order(statements, described, query)
    return described


class _Describer:
    def __init__(self, statements: list[Statement], query: Query, reading: SiteReading) -> None:
        self._query, self._reading = query, reading
        self._type = query.question.type
        self._shape = shape_asked_by(query) if self._type is ValueType.TEXT else None
        self._cues = self._shape.cues if self._shape else query.cues
        self._site_name = terms_of(reading.site.name)
        self.zones = [self._zones(statement) for statement in statements]
        self._weights = {keyword: keyword.weight * self._rarity(keyword) for keyword in query.keywords}
        self._total = sum(self._weights.values()) or 1.0
        self._has_strong_keyword = any(not keyword.is_weak for keyword in query.keywords)
        self._values_on_page = Counter(page for page, _ in {(one.page, one.found.value) for one in statements})

    def _zones(self, statement: Statement) -> _Zones:
        page, passage = statement.page, statement.passage
        # A footer or a sidebar is not about the page that it stands on.
        is_own = passage.area == "body" and page.depth > 0
        return _Zones(
            terms_of(statement.label),
            terms_of(statement.near),
            terms_of(" ; ".join(passage.trail[-3:])),
            terms_of(f"{page.title} ; {page.names}" if is_own else ""),
        )

    def _rarity(self, keyword: Keyword) -> float:
        """A word that most of the site's values have tells little about any of them."""
        count = sum(bool(keyword.match(zones.label) or keyword.match(zones.headings)) for zones in self.zones)
        if not count:
            return UNKNOWN_RARITY
        return max(MIN_RARITY, 1 - count / len(self.zones))

    def describe(self, statement: Statement, zones: _Zones) -> Features:
        features = self._wording(statement, zones) | self._contrasts(zones) | self._place(statement, zones)
        features |= self._form(statement)
        return {name: float(value) for name, value in features.items() if value}

    def _wording(self, statement: Statement, zones: _Zones) -> Features:
        query = self._query
        covered = in_label = missed = 0.0
        for keyword, weight in self._weights.items():
            matches = [keyword.match(terms) for terms in zones]
            matches[0] = max(matches[0], self._implied(keyword, statement, zones))
            best = max(match * zone_weight for match, zone_weight in zip(matches, ZONE_WEIGHTS, strict=True))
            covered += weight * best
            in_label += weight * matches[0]
            if not best and not keyword.is_weak:
                missed += weight
        return {
            "covered": covered / self._total,
            "in_label": in_label / self._total,
            "missed": missed / self._total,
            "hint_in_label": query.is_hinted_in(zones.label),
            "hint_near": any(map(query.is_hinted_in, (zones.near, zones.headings, zones.page))),
            "other_words": math.log1p(self._other_words(zones.label)) if statement.is_labelled else 0,
            "other_heading_words": math.log1p(self._other_words(terms_of("".join(statement.passage.trail[-1:])))),
            "cue_in_label": not self._cues.isdisjoint(zones.label.concepts),
            "cue_in_headings": not self._cues.isdisjoint(zones.headings.concepts | zones.near.concepts),
            "cue_in_page": not self._cues.isdisjoint(zones.page.concepts),
            "names_site": self._names_site(zones.label),
            "extended": "extended" in zones.label.concepts and "deadline" in query.terms.concepts,
        }

    def _implied(self, keyword: Keyword, statement: Statement, zones: _Zones) -> float:
        """What a value says by its form or place: the start of a range is a "first day", and a price is a "fee"."""
        concepts, part = keyword.concepts, statement.found.part
        if "subject" in concepts or "held" in concepts:
            is_named = self._names_site(zones.label) or not {"subject", "held"}.isdisjoint(zones.label.concepts)
            if keyword.is_weak:
                return 0.9 if is_named else 0.6 * (statement.page.depth == 0 or statement.passage.area != "body")
        if (part is Part.START and concepts & {"start", "first"}) or (part is Part.END and concepts & {"end", "last"}):
            return 0.8
        if statement.shape and self._shape and concepts & self._shape.implies:
            return 0.7
        return 0.6 if keyword.is_weak else 0.0

    def _names_site(self, terms: Terms) -> bool:
        shared = self._site_name.spellings & terms.spellings
        return any(not spelling.isdigit() for spelling in shared) and len(shared) * 2 >= min(
            4, len(self._site_name.spellings)
        )

    def _other_words(self, terms: Terms) -> int:
        """How many words there are that neither the question nor the site's name accounts for."""
        asked = self._query.terms
        known = asked.concepts | self._cues | ROLES["weak"] | ROLES["unremarkable"]
        count = 0
        for term in terms.terms:
            is_known = term.spelling in asked.spellings or term.spelling in self._site_name.spellings
            count += not (is_known or term.spelling.isdigit() or term.concepts & known)
        return count

    def _contrasts(self, zones: _Zones) -> Features:
        """Each contrast is decided by the nearest words that take a side."""
        features: Features = defaultdict(float)
        for contrast in self._query.contrasts:
            for distance, terms in zip(("label", "near", "headings", "page"), zones, strict=True):
                is_wanted = not contrast.wanted.isdisjoint(terms.concepts)
                is_unwanted = not contrast.unwanted.isdisjoint(terms.concepts)
                if is_unwanted and is_wanted:
                    features["mixed"] += distance == "label"
                elif is_unwanted:
                    features[f"contrary_{distance}" if contrast.is_stated else f"unusual_{distance}"] = 1
                if is_wanted or is_unwanted:
                    break
        features["ruled_out"] = any(self._query.ruled_out & terms.spellings for terms in zones)
        return features

    def _place(self, statement: Statement, zones: _Zones) -> Features:
        page, passage, reading = statement.page, statement.passage, self._reading
        is_contact = self._type in (ValueType.PHONE, ValueType.EMAIL)
        other_year = False
        if reading.year:
            years = [reading.year_of(page) if passage.area == "body" else None, year_in(" ".join(passage.trail[-1:]))]
            other_year = any(year and not -1 <= year - reading.year <= 0 for year in years)
            other_year |= year_in(page.title) not in (None, reading.year)
            if self._type is ValueType.DATE and "founded" not in self._query.terms.concepts:
                other_year |= abs(int(statement.found.value[:4]) - reading.year) > 1
        return {
            "start_page": page.depth == 0,
            "depth": math.log(max(page.depth, 1)),
            "unfiled": page.depth > 0 and not page.folders,
            "hinted_folder": page.is_in(self._query.question.folders),
            "news": "news" in zones.page.concepts | zones.headings.concepts,
            "repeated": min(math.log(reading.copies_of(passage)), 2) / 2,
            "footer_contact": is_contact and passage.area == "footer",
            "crowded_contact": math.log(self._values_on_page[page]) if is_contact else 0,
            "other_year": other_year,
        }

    def _form(self, statement: Statement) -> Features:
        found, query = statement.found, self._query
        features: Features = {
            f"is_{self._type}": 1,
            "struck": statement.is_struck,
            "replaced": statement.is_replaced,
            "prose": statement.is_prose,
            "inferred": found.is_inferred,
            "wrong_end": found.part is (Part.START if query.part is Part.END else Part.END),
            "right_end": found.part is query.part is not Part.WHOLE,
        }
        if self._type is ValueType.NUMBER:
            unit = terms_of(" ".join(statement.following.split()[:2]))
            is_year = bool(re.fullmatch(r"1[5-9]\d\d|20\d\d", found.value))
            asks_year = bool(query.terms.concepts & {"year", "founded"}) and "count" not in query.terms.concepts
            asks_percent = "percent" in query.terms.concepts
            features["unit"] = any(keyword.match(unit) for keyword in query.keywords) or (is_year and asks_year)
            features["wrong_unit"] = is_year != asks_year or asks_percent != statement.following.lstrip().startswith(
                ("%", "％", "per cent", "percent")
            )
        elif self._type is ValueType.TEXT:
            features["labelled_text"] = statement.is_labelled
            features["has_shape"] = bool(statement.shape)
            features["lacks_shape"] = bool(self._shape) and not statement.shape
        return features


def _add_order(statements: list[Statement], described: list[Features], query: Query) -> None:
    """Of values on one page that fit equally well, the first is the likeliest, unless the last is asked for."""
    pairs = list(zip(statements, described, strict=True))
    asks_last = "last" in query.terms.concepts
    asks_order = asks_last or "first" in query.terms.concepts
    best: dict[object, list[tuple[float, str]]] = defaultdict(list)
    for statement, features in reversed(pairs) if asks_last else pairs:
        if features.keys() & {"wrong_end", "replaced", "contrary_label", "unusual_label", "ruled_out"}:
            continue
        fit, value = features.get("covered", 0), statement.found.value
        earlier = best[statement.page]
        ahead = len({other for other_fit, other in earlier if other_fit >= fit - 0.05 and other != value})
        if ahead:
            features["out_of_order" if asks_order else "not_first"] = min(math.log1p(ahead), 2)
        if len(earlier) < 50 or fit > earlier[-1][0]:
            earlier.append((fit, value))
            earlier.sort(reverse=True)
            del earlier[50:]
