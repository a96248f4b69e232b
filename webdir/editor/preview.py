"""The draft as the published site would show it, rendered in memory, and only the part that is asked for."""

from collections import defaultdict
from collections.abc import Callable
from copy import copy

from webdir.directory.filed_text import FiledText
from webdir.directory.model import Directory, Entry, walk
from webdir.editor.draft import Draft
from webdir.publish.html import navigation
from webdir.publish.html.answer_pages import write_answers
from webdir.publish.html.category_pages import write_categories
from webdir.publish.html.change_pages import write_changes
from webdir.publish.html.compare_pages import write_compare
from webdir.publish.html.folder_pages import write_folders, write_home
from webdir.publish.html.search_index import write_search, write_search_start
from webdir.publish.html.site_pages import write_site_list, write_site_page
from webdir.publish.html.theme import Theme
from webdir.publish.html.views import DirectoryView, FolderView, PageCounts
from webdir.publish.html.writer import Pager, Writer

REVIEW_PAGE = "edit/review.html"
MAX_SITES_SEARCHED_IN_FULL = 100
"""With more, the search covers only names, since to index the text would take minutes after each action."""


class _OnePageWriter(Writer):
    """A list of a thousand sites has dozens of pages, and the browser has asked for one."""

    wanted = ""

    def unlisted_page(self, template: str, pager: Pager, **context: object) -> None:
        if pager.path == self.wanted:
            super().unlisted_page(template, pager, **context)


class Preview:
    def __init__(self, draft: Draft, language: str, review_heading: str, earlier: "Preview | None" = None) -> None:
        self.draft = draft
        counts = _unchanged_counts(earlier.catalog, draft.shown) if earlier else None
        self.catalog: DirectoryView = DirectoryView(draft.shown, counts)
        self._files: dict[str, bytes] = {}
        self._review_heading = review_heading
        self._views: dict[str, Callable[[DirectoryView, Writer], None]] = {
            "compare": write_compare,
            "answers": self._write_answers,
            "changes": self._write_changes,
            "sites": self._write_site,
            "browse": write_categories,
        }
        options = draft.inputs.options
        links = navigation(["answers", "changes"] if draft.inputs.questions else ["changes"])
        theme = Theme(options.templates, language)
        with theme.explaining_faults():
            self.writer = _OnePageWriter(self.catalog, theme, options, self._files.__setitem__, links)

    def file(self, path: str) -> bytes | None:
        """What a build would write at that path."""
        if path not in self._files:
            self.writer.wanted = path
            with self.writer.theme.explaining_faults():
                self._render(path)
        return self._files.get(path)

    def folder_at(self, path: str) -> FolderView | None:
        """The folder of which that is a page."""
        first = f"{path.partition('.')[0]}.html"
        return next((view for view in self.catalog.folders if view.path == first), None)

    def _render(self, path: str) -> None:
        part, slash, _ = path.partition("/")
        if folder := self.folder_at(path.removeprefix("search/")):
            alone = copy(self.catalog)
            alone.folders = [folder]
            write_folders(alone, self.writer)
        elif path == REVIEW_PAGE:
            self.writer.unlisted_page("webdir/editor/review.html", Pager(path), heading=self._review_heading)
        elif part == "search":
            self._write_search(path)
        elif part == "assets":
            self._files |= self.writer.theme.assets()
        elif part in self._views:
            self._views[part](self.catalog, self.writer)
        elif not slash:
            write_home(self.catalog, self.writer)

    def _write_site(self, catalog: DirectoryView, writer: Writer) -> None:
        first = f"{self.writer.wanted.partition('.')[0]}.html"
        if site := next((site for site in catalog.sites if site.path == first), None):
            write_site_page(site, writer)
        else:
            write_site_list(catalog, writer)

    def _write_answers(self, catalog: DirectoryView, writer: Writer) -> None:
        if table := self.draft.answers:
            write_answers(table, catalog, writer)

    def _write_changes(self, catalog: DirectoryView, writer: Writer) -> None:
        write_changes(self.draft.updates(self.draft.answers), catalog, writer)

    def _write_search(self, path: str) -> None:
        """Every page loads start.js. The pages' text is read only when the editor searches."""
        if path == "search/start.js":
            write_search_start(self.writer)
            return
        if len(self.catalog.sites) > MAX_SITES_SEARCHED_IN_FULL:
            write_search(self.catalog, self.writer, None)
            return
        is_excluded = self.draft.finished.curated.page_plans.exclusions()
        text = FiledText(self.draft.directory.folders, self.draft.sites, is_excluded)
        write_search(self.catalog, self.writer, text.of_site)


def _unchanged_counts(earlier: DirectoryView, directory: Directory) -> dict[str, PageCounts]:
    """Those of the sites whose tree and entries are as they were. To count the others, their trees are read."""
    trees = {site.id: site.tree for site in earlier.directory.sites}
    before, now = _entries_by_site(earlier.directory), _entries_by_site(directory)
    same = [site.id for site in directory.sites if site.tree is trees.get(site.id) and before[site.id] == now[site.id]]
    return {id_: earlier.counts[id_] for id_ in same}


def _entries_by_site(directory: Directory) -> dict[str, list[Entry]]:
    by_site = defaultdict(list)
    for folder, _ in walk(directory.folders):
        for entry in folder.entries:
            by_site[entry.site].append(entry)
    return by_site
