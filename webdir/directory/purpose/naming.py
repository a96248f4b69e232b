"""A folder's name: the vocabulary's in the sites' language, or else the label that most of the sites use."""

import re
from collections import Counter, defaultdict

from webdir.directory.purpose.terms import terms
from webdir.directory.purpose.topic import Topic
from webdir.directory.titles import shortened
from webdir.text.phrases import folder_for_the_rest
from webdir.text.words import JAPANESE, tidy

MAX_NAME_LENGTH = 40
MAX_CANDIDATES = 50

_ORNAMENT = re.compile(r"^[^\w(\[“\"「]+|[^\w)\]”\"」?+#]+$")
_BILINGUAL = re.compile(rf"([{JAPANESE}]{{2,}})\s*[/(]?\s*[A-Z][a-z][A-Za-z &.]+\)?")
_IS_JAPANESE = re.compile(f"[{JAPANESE}]")


def named(topics: list[Topic], language: str) -> list[Topic]:
    """Name the topics. One that gets the name of an earlier one is the same topic, and joins it."""
    by_name: dict[frozenset[str], Topic] = {}
    kept = []
    # A name goes first to a purpose that sites do have.
    for topic in sorted(topics, key=lambda topic: (not topic.is_shared(), not topic.purpose, -topic.support())):
        names = topic.purpose.names if topic.purpose else {}
        topic.name = (
            names.get(language) or _sites_name(topic, language) or names.get("en") or min(names.values(), default="")
        )
        first = by_name.setdefault(frozenset(terms(topic.name).words or [topic.name]), topic)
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


def _sites_name(topic: Topic, language: str) -> str:
    """The label that agrees best with all the sites' labels, as a site wrote it."""
    by_site: dict[str, dict[frozenset[str], None]] = defaultdict(dict)
    spellings: dict[frozenset[str], Counter[str]] = defaultdict(Counter)
    for placement in topic.members:
        for label in placement.section.labels:
            text = _ORNAMENT.sub("", tidy(label.text))
            if words := frozenset(terms(text).words):
                by_site[placement.section.site][words] = None
                spellings[words][text] += 0 if label.source == "URL" else 1 if any(map(str.isdigit, text)) else 10
    users = Counter(words for used in by_site.values() for words in used)
    usual = users.most_common(MAX_CANDIDATES)

    def merit(words: frozenset[str]) -> tuple[float, str]:
        text, written = max(spellings[words].items(), key=lambda item: (item[1], not item[0].isupper(), item[0]))
        agreement = sum(count * (len(words & other) / len(words | other)) ** 2 for other, count in usual)
        is_fit = written and len(text) <= MAX_NAME_LENGTH
        in_language = bool(_IS_JAPANESE.search(text)) == (language in ("ja", "zh"))
        return agreement * (1 if is_fit else 0.1) * (1 if in_language else 0.2) - len(words) / 100, text

    text = max((merit(words) for words, _ in usual), default=(0, ""))[1]
    if language == "ja" and (own := _BILINGUAL.fullmatch(text)):
        text = own[1]
    if text.isupper() and len(text) > 5:
        text = text.title()
    return shortened(text[:1].upper() + text[1:], MAX_NAME_LENGTH)
