"""A folder's name: the vocabulary's in the sites' language, or else the label that most of the sites use."""

import re
from collections import Counter, defaultdict

from webdir.directory.purpose.terms import terms
from webdir.directory.purpose.topics import Topic
from webdir.directory.titles import shortened
from webdir.text.words import JAPANESE, tidy

MAX_NAME_LENGTH = 40

_ORNAMENT = re.compile(r"^[^\w(\[“\"「]+|[^\w)\]”\"」?+#]+$")
_IS_JAPANESE = re.compile(f"[{JAPANESE}]")


def name_of(topic: Topic, language: str) -> str:
    names = topic.purpose.names if topic.purpose else {}
    return names.get(language) or sites_name(topic, language) or names.get("en") or next(iter(names.values()), "")


def sites_name(topic: Topic, language: str) -> str:
    """The label that agrees best with all the sites' labels, as a site wrote it."""
    by_site: dict[str, set[frozenset[str]]] = defaultdict(set)
    spellings: dict[frozenset[str], Counter[str]] = defaultdict(Counter)
    for placement in topic.members:
        for label in placement.section.labels:
            text = _ORNAMENT.sub("", tidy(label.text))
            if words := frozenset(terms(text).words):
                by_site[placement.section.site].add(words)
                spellings[words][text] += 0 if label.source == "URL" else 1 if any(map(str.isdigit, text)) else 10
    users = Counter(words for used in by_site.values() for words in used)
    usual = users.most_common(50)

    def merit(words: frozenset[str]) -> tuple[float, str]:
        text, written = max(spellings[words].items(), key=lambda item: (item[1], not item[0].isupper(), item[0]))
        agreement = sum(count * (len(words & other) / len(words | other)) ** 2 for other, count in usual)
        is_fit = written and len(text) <= MAX_NAME_LENGTH
        in_language = bool(_IS_JAPANESE.search(text)) == (language in ("ja", "zh"))
        return agreement * (1 if is_fit else 0.1) * (1 if in_language else 0.2) - len(words) / 100, text

    text = max((merit(words) for words in spellings), default=(0, ""))[1]
    if text.isupper() and len(text) > 5:
        text = text.title()
    return shortened(text[:1].upper() + text[1:], MAX_NAME_LENGTH)
