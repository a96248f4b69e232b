"""How well a statement fits a question, as numbers. `knowledge/weights.toml` says what each means, and weighs it."""

import math
import re
from collections import Counter, defaultdict
from typing import NamedTuple
from urllib.parse import unquote

from webdir.answers.keywords import Keyword, Query, Role
from webdir.answers.lexicon import ROLES, Terms, terms_of
from webdir.answers.questions import ValueType
from webdir.answers.short_passages import shape_asked_by
from webdir.answers.site_reading import SiteReading, year_in
from webdir.answers.statements import Statement
from webdir.answers.values.found import Part

ZONE_WEIGHTS = (1.0, 0.6, 0.7, 0.5)
"""What a word counts in the label, near it, in the headings above it, and in the names of its page."""
IMPLIED_MATCH = 0.7
"""What a word counts that is not written, but follows from a value's form or place."""
MIN_RARITY = 0.5
UNKNOWN_RARITY = 0.7
"""Of a word that the site never uses with a value. It may be the asker's own way of speaking."""
EQUAL_FIT = 0.1
MAX_COMPARED = 50

_YEAR = re.compile(r"1[5-9]\d\d|20\d\d")
_JOINED = re.compile(r"(?=\b(\w{1,30})\s?(?:[/&+・]|\band\b)\s?(\w+))")
_CONTACTS = (ValueType.PHONE, ValueType.EMAIL)

Features = dict[str, float]


class _Zones(NamedTuple):
    """The words around a value, from the nearest to the farthest."""

    label: Terms
    near: Terms
    headings: Terms
    page: Terms


def features_of(statements: list[Statement], query: Query, reading: SiteReading) -> list[Features]:
    zones = [_zones(statement, query) for statement in statements]
    wording = _Wording(query, reading, zones)
    values_on_page = Counter(page for page, _ in {(one.page, one.found.value) for one in statements})
    described = []
    for statement, its_zones in zip(statements, zones, strict=True):
        features = wording.features(statement, its_zones)
        features |= _contrasts(statement, its_zones, query, reading.site.id)
        features |= _place(statement, its_zones, query, reading)
        features |= _form(statement, query)
        if query.question.type in _CONTACTS:
            features["crowded_contact"] = math.log(values_on_page[statement.page])
        described.append({name: float(amount) for name, amount in features.items() if amount})
    _add_order(statements, described, query)
    return described


def _zones(statement: Statement, query: Query) -> _Zones:
    page = statement.page
    return _Zones(
        terms_of(_label(statement, query)),
        terms_of(statement.near),
        terms_of(" ; ".join(statement.passage.trail[-3:])),
        terms_of(f"{page.title} ; {page.names}" if _is_about_its_page(statement) else ""),
    )


def _label(statement: Statement, query: Query) -> str:
    """What stands before the @ of an address says whose it is."""
    if query.question.type is ValueType.EMAIL:
        return f"{statement.label} ; {statement.found.value.partition('@')[0]}"
    return statement.label


def _is_about_its_page(statement: Statement) -> bool:
    """A footer or a sidebar is not, and a start page is about everything."""
    return statement.passage.area == "body" and statement.page.depth > 0


class _Wording:
    """Which of the question's words stand around a value, and which others do."""

    def __init__(self, query: Query, reading: SiteReading, every_zones: list[_Zones]) -> None:
        self._query = query
        self._shape = shape_asked_by(query) if query.question.type is ValueType.TEXT else None
        self._site_name = terms_of(reading.site.name).spellings
        self._topics = {topic: topic.weight * _rarity(topic, every_zones) for topic in query.with_role(Role.TOPIC)}
        self._modifiers = query.with_role(Role.MODIFIER)
        self._weak = query.with_role(Role.WEAK)
        self._expected = query.terms.concepts | query.cues | ROLES["weak"] | ROLES["unremarkable"]

    def features(self, statement: Statement, zones: _Zones) -> Features:
        query = self._query
        heading = "".join(statement.passage.trail[-1:])
        is_in_label = heading in statement.label or heading == statement.quoted[-1].text
        other_words = self._other_words(zones.label) if statement.is_labelled else 0
        features = self._topic(statement, zones) if self._topics else self._whole_site(statement, zones, other_words)
        return (
            features
            | self._modifier(statement, zones)
            | {
                "weak_words": sum(keyword.match(zones.label) for keyword in self._weak) / (len(self._weak) or 1),
                "hint_in_label": query.is_hinted_in(zones.label),
                "hint_near": any(map(query.is_hinted_in, zones[1:])),
                "other_words": math.log1p(other_words),
                "other_heading_words": 0 if is_in_label else math.log1p(self._other_words(terms_of(heading))),
                "cue_in_label": not query.cues.isdisjoint(zones.label.concepts),
                "cue_in_headings": not query.cues.isdisjoint(zones.headings.concepts | zones.near.concepts),
                "cue_in_page": not query.cues.isdisjoint(zones.page.concepts),
                "names_site": self._names_site(zones.label),
                "extended": "extended" in zones.label.concepts and query.question.type is ValueType.DATE,
            }
        )

    def _topic(self, statement: Statement, zones: _Zones) -> Features:
        covered = in_label = missed = 0.0
        total = sum(self._topics.values())
        for topic, weight in self._topics.items():
            matches = [topic.match(terms) for terms in zones]
            if statement.shape and self._shape and topic.concepts & self._shape.implies:
                matches[0] = max(matches[0], IMPLIED_MATCH)
            best = max(match * zone_weight for match, zone_weight in zip(matches, ZONE_WEIGHTS, strict=True))
            covered += weight * best
            in_label += weight * matches[0]
            missed += weight * (best == 0)
        return {
            "topic": covered / total,
            "topic_in_label": in_label / total,
            "topic_missed": missed / total,
            "no_topic": covered == 0 and not self._query.is_hinted_in(zones.label),
        }

    def _whole_site(self, statement: Statement, zones: _Zones, other_words: int) -> Features:
        """A question without a topic, such as "First day" or "Telephone", asks about the site as a whole."""
        label, value_type = zones.label, self._query.question.type
        is_prominent = not _is_about_its_page(statement)
        has_cue = not self._query.cues.isdisjoint(zones.headings.concepts | zones.page.concepts)
        is_named = self._names_site(label) or not label.concepts.isdisjoint(ROLES["whole_site"])
        # "First" is in too many labels, and "date" or "price" in too many of other things.
        is_said = any(keyword.match(label) for keyword in self._modifiers if "first" not in keyword.concepts)
        is_plainly_labelled = not other_words and any(keyword.match(label) for keyword in self._weak)
        is_in_place = is_prominent or has_cue
        if value_type in _CONTACTS:
            fit = 1.0 if is_in_place else IMPLIED_MATCH / 2 * (1 + is_named)
        elif is_named or is_said or (is_in_place and is_plainly_labelled):
            fit = 1.0
        else:
            fit = IMPLIED_MATCH * (is_in_place and not other_words and value_type is not ValueType.NUMBER)
        return {
            "whole_site": fit,
            "whole_site_prominent": is_prominent,
            "whole_site_other_words": math.log1p(other_words),
        }

    def _modifier(self, statement: Statement, zones: _Zones) -> Features:
        features: Features = defaultdict(float)
        for modifier in self._modifiers:
            if modifier.match(zones.label):
                name = "modifier_in_label"
            elif any(map(modifier.match, zones[1:3])):
                name = "modifier_near"
            elif _goes_without_saying(modifier, statement, self._query):
                continue
            else:
                name = "modifier_missed"
            features[name] += 1 / len(self._modifiers)
        return features

    def _names_site(self, terms: Terms) -> bool:
        shared = self._site_name & terms.spellings
        return bool(shared) and len(shared) * 2 >= min(4, len(self._site_name))

    def _other_words(self, terms: Terms) -> int:
        """How many words there are that neither the question nor the site's name accounts for."""
        count = 0
        for term in terms.terms:
            is_known = term.spelling in self._query.terms.spellings or term.spelling in self._site_name
            count += not (is_known or term.spelling.isdigit() or term.concepts & self._expected)
        return count


def _rarity(keyword: Keyword, every_zones: list[_Zones]) -> float:
    """A word that most of the site's values have tells little about any of them."""
    count = sum(bool(keyword.match(zones.label) or keyword.match(zones.headings)) for zones in every_zones)
    return max(MIN_RARITY, 1 - count / len(every_zones)) if count else UNKNOWN_RARITY


def _goes_without_saying(modifier: Keyword, statement: Statement, query: Query) -> bool:
    """A thing's time is when it starts, the day for handing something in is its deadline, and a range has two ends."""
    concepts, part = modifier.concepts, statement.found.part
    if concepts & {"annual", "weekly"}:
        return query.question.type is not ValueType.MONEY or "annual" in concepts
    if part is Part.END:
        return bool(concepts & ROLES["range_end"])
    if part is Part.START:
        return bool(concepts & ROLES["range_start"])
    is_when = query.question.type in (ValueType.DATE, ValueType.TIME)
    return is_when and bool(concepts & {"start", "first", "deadline"})


def _contrasts(statement: Statement, zones: _Zones, query: Query, site: str) -> Features:
    """Each contrast is followed outward from the value, until some words take the side that the question does."""
    page = statement.page
    sides = [("label", _label(statement, query)), ("near", statement.near)]
    sides += [("headings", heading) for heading in reversed(statement.passage.trail[-3:])]
    if _is_about_its_page(statement):
        sides += [("page", page.title), ("page", unquote(page.url.partition(site)[2]).replace("/", " "))]

    features: Features = {"ruled_out": any(query.ruled_out & terms.spellings for terms in zones)}
    for contrast in query.contrasts:
        is_stated = contrast.is_stated and contrast.wanted.isdisjoint(ROLES["weak"])
        for distance, text in sides:
            concepts = terms_of(text).concepts
            is_wanted = not contrast.wanted.isdisjoint(concepts)
            if contrast.unwanted.isdisjoint(concepts):
                if is_wanted and distance != "near":
                    break
            elif is_wanted or (contrast.wanted and _is_one_of_several(text, contrast.unwanted, query)):
                features["mixed"] = 1
                if is_stated:
                    break
            else:
                features[f"contrary_{distance}" if is_stated else f"unusual_{distance}"] = 1
                if distance != "near":
                    break
    return features


def _is_one_of_several(text: str, unwanted: frozenset[str], query: Query) -> bool:
    """Whether the text joins the unwanted thing with what is asked about, as "Conference + Workshops" does."""
    for one, other in _JOINED.findall(text):
        for this, that in ((terms_of(one), terms_of(other)), (terms_of(other), terms_of(one))):
            if this.concepts & unwanted and not that.concepts & unwanted and that.concepts & query.terms.concepts:
                return True
    return False


def _place(statement: Statement, zones: _Zones, query: Query, reading: SiteReading) -> Features:
    page, passage = statement.page, statement.passage
    return {
        "start_page": page.depth == 0,
        "depth": math.log(max(page.depth, 1)),
        "unfiled": page.depth > 0 and not page.folders,
        "hinted_folder": page.is_in(query.question.folders),
        "news": "news" in zones.page.concepts | zones.headings.concepts,
        "repeated": min(math.log(reading.copies_of(passage)), 2) / 2,
        "footer_contact": query.question.type in _CONTACTS and passage.area == "footer",
        "other_year": _is_under_other_year(statement, query, reading),
        "far_date": _is_far_date(statement, query, reading),
    }


def _is_under_other_year(statement: Statement, query: Query, reading: SiteReading) -> bool:
    """On a site that is about one year. Its calls and its news may be of the year before."""
    if not reading.year or "founded" in query.terms.concepts:
        return False
    years = [year_in("".join(statement.passage.trail[-1:]))]
    if _is_about_its_page(statement):
        if year_in(statement.page.title) not in (None, reading.year):
            return True
        years.append(reading.year_of(statement.page))
    return any(year and abs(year - reading.year) > 1 for year in years)


def _is_far_date(statement: Statement, query: Query, reading: SiteReading) -> bool:
    """A site's own days lie in its year, and its deadlines in that or a neighbouring one."""
    asked = query.terms.concepts
    if not reading.year or query.question.type is not ValueType.DATE or asked & {"founded", "former"}:
        return False
    is_own_day = not query.with_role(Role.TOPIC) and "deadline" not in asked
    return abs(int(statement.found.value[:4]) - reading.year) > (0 if is_own_day else 1)


def _form(statement: Statement, query: Query) -> Features:
    found, value_type, asked = statement.found, query.question.type, query.terms.concepts
    features: Features = {
        f"is_{value_type}": 1,
        "struck": statement.is_struck,
        "replaced": statement.is_replaced,
        "prose": statement.is_prose,
        "dateline": value_type is ValueType.DATE and found.start <= 1 and statement.quoted[-1].text[-1:] in ".。!！",
        "inferred": found.is_inferred,
        "wrong_end": found.part is (Part.START if query.part is Part.END else Part.END),
        "right_end": found.part is query.part is not Part.WHOLE,
        "range_for_a_moment": found.part is not Part.WHOLE and query.part is Part.WHOLE,
    }
    if value_type is ValueType.NUMBER:
        following = terms_of(" ".join(statement.following.split()[:2]))
        is_percent = "percent" in terms_of(statement.following.lstrip()[:8].partition(" ")[0]).concepts
        is_year = bool(_YEAR.fullmatch(found.value))
        asks_year = bool(asked & {"year", "founded"}) and "count" not in asked
        features["unit"] = (is_year and asks_year) or any(keyword.match(following) for keyword in query.keywords)
        features["wrong_unit"] = is_year != asks_year or is_percent != ("percent" in asked)
    elif value_type is ValueType.TEXT:
        features["labelled_text"] = statement.is_labelled
        features["has_shape"] = bool(statement.shape)
        features["lacks_shape"] = not statement.shape and shape_asked_by(query) is not None
    return features


def _add_order(statements: list[Statement], described: list[Features], query: Query) -> None:
    """Of values on one page that fit equally well, the first is the likeliest, unless the last is asked for."""
    pairs = list(zip(statements, described, strict=True))
    asks_last = "last" in query.terms.concepts
    name = "out_of_order" if asks_last or "first" in query.terms.concepts else "not_first"
    earlier_on: dict[object, dict[str, float]] = defaultdict(dict)
    for statement, features in reversed(pairs) if asks_last else pairs:
        if features.keys() & {"wrong_end", "replaced"}:
            continue
        fit, value, earlier = _rough_fit(features, name), statement.found.value, earlier_on[statement.page]
        ahead = sum(other_fit >= fit - EQUAL_FIT and other != value for other, other_fit in earlier.items())
        if ahead:
            features[name] = min(math.log1p(ahead), 2)
        earlier[value] = max(fit, earlier.get(value, fit))
        if len(earlier) > MAX_COMPARED:
            del earlier[min(earlier, key=earlier.__getitem__)]


def _rough_fit(features: Features, order: str) -> float:
    fit = features.get("topic", 0) + features.get("whole_site", 0) + features.get("hint_in_label", 0)
    fit += 0.3 * (features.get("modifier_in_label", 0) - features.get("modifier_missed", 0))
    fit -= 0.15 * features.get("other_words", 0)
    if order == "out_of_order" and "topic" in features and "modifier_in_label" not in features:
        # On a page of concerts, the first concert is the first row, whether or not that row says "concert".
        fit = 0.7 * (1 - features.get("topic_missed", 0))
    return fit - 0.5 * sum(name.startswith(("contrary", "unusual", "ruled_out", "wrong_unit")) for name in features)
