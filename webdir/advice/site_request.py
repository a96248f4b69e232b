"""The request for each site: filing its pages in the agreed folders."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from webdir.advice.conversation import BadReplyError, Context, Prompt, filled_prompt, json_value, quoted, texts
from webdir.advice.site_lines import TEXT_LENGTH, PageLine, SiteLines
from webdir.directory.advised.advice_file import AdvisedFolder
from webdir.errors import WebdirError
from webdir.text.phrases import bare

MAX_PAGES_IN_FOLDER = 3
MAX_FOLDERS_OF_PAGE = 4

Placements = dict[str, list[str]]
"""For each folder's id, the URLs filed there, the main one first."""


@dataclass(frozen=True, slots=True)
class SiteRequest:
    """It shows one site, and its reply can name nothing but that site's pages and the agreed folders."""

    prompt: Prompt
    folders: Sequence[AdvisedFolder]
    pages: Sequence[PageLine]

    def read(self, reply: str) -> Placements:
        folder_ids = {bare(folder.name): folder.id for folder in self.folders}
        urls = {f"P{number}": line.url for number, line in enumerate(self.pages, 1)}
        placements: Placements = {}
        for name, value in json_value(reply, "placements", dict).items():
            if bare(name) not in folder_ids:
                raise BadReplyError(f"no folder is named {quoted(name)}")
            filed = []
            for id_ in texts(value, f"the value of {quoted(name)}"):
                if id_.upper() not in urls:
                    raise BadReplyError(f"no page has the id {quoted(id_)}")
                filed.append(urls[id_.upper()])
            placements[folder_ids[bare(name)]] = list(dict.fromkeys(filed))[:MAX_PAGES_IN_FOLDER]
        uses = Counter(url for filed in placements.values() for url in filed)
        if max(uses.values(), default=0) > MAX_FOLDERS_OF_PAGE:
            raise BadReplyError(f"a page stands in more than {MAX_FOLDERS_OF_PAGE} folders")
        return placements


def site_requests(
    site: SiteLines, pages: Sequence[PageLine], folders: Sequence[AdvisedFolder], context: Context
) -> list[SiteRequest]:
    """One request or, where the context is too small for that, several with the most prominent pages first."""
    listing = _listing(folders, with_scope=True)
    if not context.holds(_text(site, [], listing), share=2 / 3):
        listing = _listing(folders, with_scope=False)

    parts = [list(pages)]
    if not context.holds(_text(site, pages, listing)):
        parts = [[]]
        for line in sorted(pages, key=lambda line: line.rank):
            if not context.holds(_text(site, [line], listing)):
                raise WebdirError(f"a context of {context.tokens} tokens is too small for {len(folders)} folders")
            if not context.holds(_text(site, [*parts[-1], line], listing)):
                parts.append([])
            parts[-1].append(line)
    return [SiteRequest(Prompt(f"site {site.id}", _text(site, part, listing)), folders, part) for part in parts]


def joined_placements(parts: Sequence[Placements], folders: Sequence[AdvisedFolder]) -> dict[str, tuple[str, ...]]:
    """In the order of the folders."""
    placements = {}
    for folder in folders:
        filed = [url for part in parts for url in part.get(folder.id, ())]
        if filed:
            placements[folder.id] = tuple(filed[:MAX_PAGES_IN_FOLDER])
    return placements


def _text(site: SiteLines, pages: Sequence[PageLine], listing: str) -> str:
    lines = [line.written(f"P{number}", TEXT_LENGTH) for number, line in enumerate(pages, 1)]
    return filled_prompt("site", folders=listing, lines="\n".join([f"Site: {site.heading}", *lines]))


def _listing(folders: Sequence[AdvisedFolder], with_scope: bool) -> str:
    names = {folder.id: folder.name for folder in folders}
    lines = []
    for folder in folders:
        line = f'"{folder.name}"'
        if folder.parent:
            line += f" (inside {names[folder.parent]})"
        if with_scope:
            line += f": {folder.scope or folder.description}"
            if folder.synonyms:
                line += f" Also called: {', '.join(folder.synonyms)}."
        lines.append(line)
    return "\n".join(lines)
