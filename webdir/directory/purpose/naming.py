"""A folder's name: the vocabulary's in the sites' language, or the label that most of the sites use."""

import re
from collections import Counter, defaultdict

from webdir.analysis.sections.section import Label, LabelSource
from webdir.analysis.titles import shortened
from webdir.directory.purpose.topic import Topic
from webdir.directory.purpose.vocabulary import ANY_LANGUAGE
from webdir.directory.shared_name import directory_name
from webdir.text.label_terms import terms
from webdir.text.phrases import folder_for_the_rest
from webdir.text.words import JAPANESE, morphemes, tidy

MAX_NAME_LENGTH = 40
MAX_CANDIDATES = 50
FAINT = 80
"""In thousandths of what a site says of a topic."""
LONGEST_ACRONYM = 5
CUSTOM, MIN_CUSTOM_SITES = 0.6, 3
"""The share and number of sites that must use one synonym for it to be the name."""

_SOURCE_WEIGHTS = {LabelSource.MENU: 3, LabelSource.LINK_TEXT: 0.8, LabelSource.URL: 0.1}

_ORNAMENT = re.compile(r"^[^\w(\[“\"「]+|[^\w)\]”\"」?+#]+$")
_BILINGUAL = re.compile(rf"([{JAPANESE}]{{2,}})\s*[/(]?\s*[A-Z][a-z][A-Za-z &.]+\)?")
_IS_JAPANESE = re.compile(f"[{JAPANESE}]")


def named(topics: list[Topic], language: str) -> list[Topic]:
    """Name the topics. One that gets the name of an earlier one is the same topic, and joins it."""
    by_name: dict[frozenset[str], Topic] = {}
    kept = []
    # A name goes first to a purpose that sites do have.
    for topic in sorted(topics, key=lambda topic: (not topic.is_shared(), not topic.purpose, -topic.support())):
        topic.name = _name(topic, language)
        first = by_name.setdefault(frozenset(terms(topic.name, language).words or [topic.name]), topic)
        if first is not topic and topic.members:
            first.members += topic.members
            first.near_misses += topic.near_misses
        elif topic.name and (first is topic or not first.members or first.name != topic.name):
            kept.append(topic)
    return kept


def catch_all(topics: list[Topic], language: str) -> Topic:
    """The folder for what would otherwise crowd the top level."""
    name = folder_for_the_rest(language)
    return Topic(name=f"{name}…" if any(topic.name == name for topic in topics) else name, is_catch_all=True)


def _name(topic: Topic, language: str) -> str:
    names = topic.purpose.names if topic.purpose else {}
    if ANY_LANGUAGE in names:
        return names[ANY_LANGUAGE]
    if language not in names:
        return _sites_name(topic, language) or names.get("en") or min(names.values(), default="")
    usual = _sites_name(topic, language)
    return usual if _is_customary(usual, topic, language) else names[language]


def _is_customary(label: str, topic: Topic, language: str) -> bool:
    """Whether most of the sites use this synonym of a shipped name: clubs have a "Board", not a "Leadership"."""
    if not topic.purpose or topic.purpose.is_named_by_user:
        return False
    words, name = terms(label, language).words, terms(topic.purpose.names[language], language).words
    synonyms = {terms(text, language).words for text in topic.purpose.plain_phrases()}
    users = {
        one.section.site
        for one in topic.chosen()
        if one.section.labels and terms(one.section.labels[0].text, language).words == words
    }
    is_other = not set(words) <= set(name) and not set(name) <= set(words) and _suits(label, language)
    return is_other and words in synonyms and len(users) >= max(MIN_CUSTOM_SITES, CUSTOM * len(topic.sites()))


def _sites_name(topic: Topic, language: str) -> str:
    """The label that most sites use. Where no two agree, it is the part that they share, as the paper finds it."""
    by_site: dict[str, Counter[str]] = defaultdict(Counter)
    for placement in topic.members:
        for label in placement.section.labels:
            if text := _as_name(label.text, language):
                by_site[placement.section.site][text] += round(
                    100 * _weight_as_name(label, text, language) * placement.confidence
                )
    votes: Counter[str] = Counter()
    users: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for site, said in by_site.items():
        for text, count in said.items():
            votes[text] += (share := 1 + 1000 * count // (1 + said.total()))
            if share > FAINT:
                users[terms(text, language).words].add(site)
    agreed = {text: count for text in votes if (count := len(users[terms(text, language).words])) > 1}
    name = max(agreed or votes, key=lambda text: (agreed.get(text, 0), votes[text]), default="")
    if len(votes) > 1 and not agreed:
        shared = terms(part := _without_loose_ends(directory_name(dict(votes.most_common(MAX_CANDIDATES)))), language)
        name = name if shared.minor.issuperset(shared.words) else part
    if name.isascii() and name.isupper() and max(map(len, name.split())) > LONGEST_ACRONYM:
        name = name.title()
    return shortened(name[:1].upper() + name[1:], MAX_NAME_LENGTH)


def _without_loose_ends(part: str) -> str:
    """What "Travel and Visas" shares with "Travel and Hotels" is "Travel"."""
    words = [word for word in morphemes(part) if word.is_content]
    return tidy(part)[words[0].start : words[-1].end] if words else ""


def _as_name(label: str, language: str) -> str:
    text = _ORNAMENT.sub("", tidy(label))
    if language == "ja" and (bilingual := _BILINGUAL.fullmatch(text)):
        return bilingual[1]
    return text if terms(text, language).words else ""


def _weight_as_name(label: Label, text: str, language: str) -> float:
    """A menu label is written to be a name. A URL is not, and a label in another script does not suit the rest."""
    return _SOURCE_WEIGHTS.get(label.source, 1) * label.weight * (1 if _suits(text, language) else 0.1)


def _suits(name: str, language: str) -> bool:
    return bool(_IS_JAPANESE.search(name)) == (language in ("ja", "zh")) and len(name) <= MAX_NAME_LENGTH
