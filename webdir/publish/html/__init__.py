"""The static site that visitors browse."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from webdir.analysis.listing import ListedSite, SitePage, UnreadLink
from webdir.analysis.sections.section import Folded
from webdir.directory.model import Directory, Entry, Folder
from webdir.options import Options
from webdir.publish.html.compare_pages import write_compare
from webdir.publish.html.folder_pages import write_home, write_redirects
from webdir.publish.html.forwarding import write_forwards
from webdir.publish.html.press import write_in_shares
from webdir.publish.html.sample_views import SAMPLE_VIEWS
from webdir.publish.html.search_index import PageTexts
from webdir.publish.html.site_pages import write_site_list
from webdir.publish.html.theme import Theme, language_of
from webdir.publish.html.views import DirectoryView
from webdir.publish.html.writer import Save, Writer

Views = Mapping[str, Callable[[DirectoryView, Writer], None]]
"""The function that writes each view, by its name. Every page links to `NAME/index.html`, with the text `NAME`."""


def write_site(
    directory: Directory,
    folder: Path,
    options: Options,
    former: Sequence[str] = (),
    extra_views: Views | None = None,
    texts: PageTexts | None = None,
) -> None:
    """Write every page and asset into an empty folder.

    `former` are the paths that must still lead somewhere. Without `texts`, search covers only names.
    """
    _render(directory, options, partial(_save_in, folder), former, extra_views or {}, texts)


def navigation(extra_views: Iterable[str]) -> list[str]:
    """The names of the views that every page links to."""
    return ["compare", *extra_views, "sites", "browse"]


def check_theme(options: Options) -> None:
    """Render a small directory and keep nothing, so that a fault in the user's templates shows before a crawl."""
    if not options.templates and not options.language:
        return
    languages = [options.language] if options.language else ["en", "ja"]
    for language in languages:
        trial = replace(options, language=language, processes=1)
        _render(_sample_directory(), trial, lambda path, content: None, (), SAMPLE_VIEWS, None)


def _render(
    directory: Directory,
    options: Options,
    save: Save,
    former: Sequence[str],
    extra_views: Views,
    texts: PageTexts | None,
) -> None:
    catalog = DirectoryView(directory)
    theme = Theme(options.templates, options.language or language_of(directory))
    with theme.explaining_faults():
        theme.check_blocks()
        writer = Writer(catalog, theme, options, save, navigation(extra_views))
        for write in (write_home, write_redirects, write_compare, *extra_views.values(), write_site_list):
            write(catalog, writer)
        write_in_shares(catalog, writer, options, texts)
        write_forwards(catalog, writer, former)
        writer.finish()


def _save_in(folder: Path, path: str, content: bytes) -> None:
    file = folder / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)


def _sample_directory() -> Directory:
    """A small directory with one of everything, on which to try the user's templates."""
    categories: dict[str, str | None] = {"bibliographic": "listing", "sphere": "academic", "technological": None}
    home, news = "https://a.example/", "https://a.example/news/"
    posts = [Folded(f"{news}{number}", "Post", "item") for number in range(20)]
    tree = [SitePage(home, "A", children=[SitePage(news, "News", categories)])]
    sites = [
        ListedSite("a.example", "A", home, crawled="2000-01-01", pages=2, tree=tree),
        ListedSite("b.example", "B", "https://b.example/", "stale", "down", "2000-01-01"),
        ListedSite("c.example", "C", "https://c.example/", "limit", "cut off", "2000-01-01"),
        ListedSite("d.example", "D", "https://d.example/", "failed", "down"),
    ]
    sites[0].unfiled = [news]
    sites[1].unread = {"news": UnreadLink("https://b.example/news/", "News", "error")}
    folded = [Folded(f"{news}ja", "お知らせ", "translation", "ja"), *posts]
    entries = [
        Entry(news, "a.example", "News", folded=folded, snippet="A line.", categories=categories),
        Entry(f"{home}news.pdf", "a.example", "Newsletter", "document"),
    ]
    inner = Folder("News", "news", entries, description="What is new.", synonyms=["Updates"])
    return Directory("purpose", sites, [Folder("About", "about", folders=[inner])], {"updates": "news"})
