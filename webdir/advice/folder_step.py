"""Asking for the folders: agree the tree once, then file each site that is new or has changed."""

from collections.abc import Mapping, Sequence

from webdir.advice.asker import Asker
from webdir.advice.conversation import Context, estimated_tokens, size_in_words
from webdir.advice.lasting_ids import with_lasting_ids
from webdir.advice.site_lines import TEXT_LENGTH, PageLine, SiteLines
from webdir.advice.site_request import joined_placements, site_requests
from webdir.advice.tree_request import TreeRequest
from webdir.directory.advised.advice_file import Advice, AdvisedSite
from webdir.directory.advised.site_index import SiteIndex
from webdir.directory.folder_ids import digest
from webdir.directory.model import Folder
from webdir.helpers.messages import counted

FOLDER_LIST_TOKENS = 1500
"""What the list of folders adds to a site's prompt, for an estimate that is made before there is one."""


class FolderStep:
    """It adds to `advice`. `draft` has its lasting ids, and `language` is empty unless the user has chosen one."""

    def __init__(
        self,
        advice: Advice,
        sites: Sequence[SiteLines],
        indexes: Mapping[str, SiteIndex],
        draft: list[Folder],
        context: Context,
        language: str,
    ) -> None:
        self._advice, self._indexes, self._draft, self._context = advice, indexes, draft, context
        self._sites = [site for site in sites if site.pages]
        self._tree_request = TreeRequest(self._sites, context, language) if self._sites and not advice.folders else None

    def plan(self) -> str:
        due = self._due()
        if not due and not self._tree_request:
            return ""
        sizes = []
        for site, pages in due:
            requests = site_requests(site, pages, self._advice.folders, self._context)
            sizes += [estimated_tokens(request.prompt.text) for request in requests]
        if self._tree_request:
            sizes = [size + min(FOLDER_LIST_TOKENS, self._context.for_reply) for size in sizes]
            sizes.append(estimated_tokens(self._tree_request.prompt.text))
        return (
            f"the menu path, names, address and first {TEXT_LENGTH} characters of "
            f"{counted(sum(len(pages) for _, pages in due), 'page')} of {counted(len(due), 'site')}: "
            f"{size_in_words(sizes)}"
        )

    def run(self, asker: Asker) -> None:
        self._advice.waiting = {site.id for site in self._sites} - self._advice.sites.keys()
        if self._tree_request:
            with asker.attempt("the folders could not be agreed, so the draft stays as it is"):
                self._agree_tree(self._tree_request, asker)
        if not self._advice.folders:
            return
        for site, pages in self._due():
            kept = "earlier advice" if site.id in self._advice.sites else "draft"
            with asker.attempt(f"{site.id} keeps its {kept}"):
                self._file_site(site, pages, asker)

    def _agree_tree(self, request: TreeRequest, asker: Asker) -> None:
        proposed = asker.ask(request)
        self._advice.folders = with_lasting_ids(proposed, self._draft, {site.id for site in request.sample})
        asker.say(f"Agreed {counted(len(proposed), 'folder')} on {counted(len(request.sample), 'site')}.")

    def _file_site(self, site: SiteLines, pages: list[PageLine], asker: Asker) -> None:
        folders = self._advice.folders
        placements = joined_placements(asker.ask_all(site_requests(site, pages, folders, self._context)), folders)
        seen = {line.mark: line.names_digest for line in site.pages}
        self._advice.sites[site.id] = AdvisedSite(placements, asker.model.name, self._tree_digest(), seen)
        self._advice.waiting.discard(site.id)
        filed = len({url for urls in placements.values() for url in urls})
        result = f"{counted(filed, 'page')} filed" if filed else "the model filed nothing, so it keeps its draft"
        asker.say(f"{site.id}: {result}")

    def _due(self) -> list[tuple[SiteLines, list[PageLine]]]:
        """The sites to ask about, each with its pages that are new or renamed and those that they may displace."""
        due = []
        tree = self._tree_digest()
        for site in self._sites:
            earlier = self._advice.sites.get(site.id)
            if not earlier or earlier.tree != tree:
                due.append((site, site.pages))
                continue
            index = self._indexes[site.id]
            changed = {line.mark for line in site.pages if earlier.seen.get(line.mark) != line.names_digest}
            filed = [url for urls in earlier.pages.values() for url in urls]
            if not all(map(index.entry, filed)):
                due.append((site, site.pages))  # a page that was passed over may take the place of one that is gone
            elif changed:
                shown = changed.union(map(index.mark, filed))
                due.append((site, [line for line in site.pages if line.mark in shown]))
        return due

    def _tree_digest(self) -> str:
        return digest(" ".join(sorted(folder.id for folder in self._advice.folders)))
