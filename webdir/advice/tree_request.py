"""The first request: agreeing the folders on a sample of the sites."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Any

from webdir.advice.conversation import BadReplyError, Context, Prompt, filled_prompt, json_value, quoted, texts
from webdir.advice.site_lines import MAX_LINKS, MAX_PAGES, TEXT_LENGTH, SiteLines
from webdir.directory.advised.advice_file import AdvisedFolder, tree_fault
from webdir.directory.folder_ids import digest
from webdir.helpers.messages import counted
from webdir.text.phrases import bare

MAX_SAMPLE = 24
ENOUGH_SITES = 12
"""Fewer sites hide shared purposes, so detail is given up before the sample falls below this."""
DETAIL = ((TEXT_LENGTH, MAX_PAGES + MAX_LINKS), (50, MAX_PAGES + MAX_LINKS), (0, MAX_PAGES), (0, 30), (0, 15))
"""Characters of text for each page, and lines for each site, from the fullest to the least."""
MAX_FOLDERS = 60
TOKENS_FOR_A_FOLDER = 100
MAX_NAME_LENGTH = 40
MAX_NOTE_LENGTH = 400
MAX_SYNONYMS = 6

_ADDRESS_OR_MARKUP = re.compile(r"://|www\.|\w\.[a-z]{2,}/|\w@\w+\.\w|<[a-z/!]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ProposedFolder:
    folder: AdvisedFolder
    """Until it is given a lasting id, its `id` and `parent` are the `bare` names."""
    pages: set[tuple[str, str]]
    """The site and the URL of each page that the model gave as an example."""


class TreeRequest:
    def __init__(self, sites: Sequence[SiteLines], context: Context, language: str = "") -> None:
        self._language = language or _common_language(sites)
        self._most = min(MAX_FOLDERS, context.for_reply // TOKENS_FOR_A_FOLDER)
        # The order of their digests is unrelated to what the sites are, and changes little when some are added.
        shuffled = sorted(sites, key=lambda site: digest(site.id))[:MAX_SAMPLE]
        for text_length, lines_a_site in DETAIL:
            self.sample = list(shuffled)
            while not context.holds(self._text(text_length, lines_a_site)) and len(self.sample) > 1:
                self.sample.pop()
            text = self._text(text_length, lines_a_site)
            if len(self.sample) >= min(ENOUGH_SITES, len(shuffled)) and context.holds(text):
                break
        self.prompt = Prompt("folders", text)
        self._pages = {}
        for letter, site in zip(ascii_uppercase, self.sample, strict=False):
            for number, line in enumerate(site.pages, 1):
                if line.rank < lines_a_site:
                    self._pages[f"{letter}{number}"] = (site.id, line.url)

    @property
    def _fewest_sites(self) -> int:
        return min(2, len(self.sample))

    def _text(self, text_length: int, lines_a_site: int) -> str:
        blocks = []
        for letter, site in zip(ascii_uppercase, self.sample, strict=False):
            lines = [f"Site {letter}: {site.heading}"]
            for number, line in enumerate(site.pages, 1):
                if line.rank < lines_a_site:
                    lines.append(line.written(f"{letter}{number}", text_length))
            blocks.append("\n".join(lines))
        return filled_prompt(
            "tree",
            sites=counted(len(self.sample), "site"),
            lines="\n\n".join(blocks),
            fewest=self._fewest_sites,
            most=self._most,
            language="English" if self._language == "en" else f'the language whose code is "{self._language}"',
        )

    def read(self, reply: str) -> list[ProposedFolder]:
        items = json_value(reply, "folders", list)
        if len(items) > self._most:
            raise BadReplyError(f"it has more than {self._most} folders")
        proposed = [self._proposed(item) for item in items]
        fault = tree_fault([one.folder for one in proposed])
        if fault:
            raise BadReplyError(fault)
        shared = self._shared(proposed)
        if not shared:
            raise BadReplyError(f"no folder has pages of {counted(self._fewest_sites, 'site')}")
        return shared

    def _proposed(self, item: Any) -> ProposedFolder:
        if not isinstance(item, dict):
            raise BadReplyError("a folder is not an object")
        name = _checked(item, "name", MAX_NAME_LENGTH)
        if not bare(name):
            raise BadReplyError("a folder has no name")
        folder = AdvisedFolder(
            id=bare(name),
            name=name,
            parent=bare(_checked(item, "parent", MAX_NAME_LENGTH)),
            description=_checked(item, "description", MAX_NOTE_LENGTH),
            scope=_checked(item, "scope", MAX_NOTE_LENGTH),
        )
        # A synonym is only a help, so a bad one is no reason to ask again.
        synonyms = [text for text in texts(item.get("synonyms"), '"synonyms"') if not _fault(text, MAX_NAME_LENGTH)]
        pages = set()
        for id_ in texts(item.get("pages"), '"pages"'):
            if id_.upper() not in self._pages:
                raise BadReplyError(f"no page has the id {quoted(id_)}")
            pages.add(self._pages[id_.upper()])
        return ProposedFolder(replace(folder, synonyms=tuple(synonyms[:MAX_SYNONYMS])), pages)

    def _shared(self, proposed: list[ProposedFolder]) -> list[ProposedFolder]:
        """The folders for which the model can show pages of several sites, and the folders above those."""
        parents = {one.folder.id: one.folder.parent for one in proposed}
        kept = set()
        for one in proposed:
            if len({site for site, _ in one.pages}) >= self._fewest_sites:
                id_ = one.folder.id
                while id_:
                    kept.add(id_)
                    id_ = parents[id_]
        return [one for one in proposed if one.folder.id in kept]


def _common_language(sites: Sequence[SiteLines]) -> str:
    """That of most of the sites, or English where they have none in common."""
    [(language, count)] = Counter(site.language for site in sites).most_common(1)
    return language if language and count * 2 > len(sites) else "en"


def _checked(item: dict[str, Any], key: str, limit: int) -> str:
    value = item.get(key) or ""
    if not isinstance(value, str):
        raise BadReplyError(f'a folder\'s "{key}" is not a string')
    text = " ".join(value.split())
    fault = _fault(text, limit)
    if fault:
        raise BadReplyError(f"the {key} {quoted(text)} {fault}")
    return text


def _fault(text: str, limit: int) -> str:
    if len(text) > limit:
        return f"is longer than {limit} characters"
    if _ADDRESS_OR_MARKUP.search(unicodedata.normalize("NFKC", text)):
        return "has an address or markup in it"
    # Persian and the scripts of India are spelt with the two joiners.
    if not text.replace("\u200c", "").replace("\u200d", "").isprintable():
        return "has a control character in it"
    return ""
