"""The static site that visitors browse."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from webdir.analysis.listing import ListedSite, SitePage
from webdir.analysis.sections.section import Folded
from webdir.directory.model import Directory, Entry, Folder
from webdir.options import Options
from webdir.publish.html.category_pages import write_categories
from webdir.publish.html.compare_pages import write_compare
from webdir.publish.html.folder_pages import write_folders, write_home, write_redirects
from webdir.publish.html.search_index import write_search
from webdir.publish.html.site_pages import write_sites
from webdir.publish.html.theme import Theme, language_of
from webdir.publish.html.views import DirectoryView
from webdir.publish.html.writer import Writer

_PARTS = (write_home, write_folders, write_redirects, write_compare, write_sites, write_categories, write_search)


def write_site(directory: Directory, folder: Path, options: Options) -> None:
    """Write every page and asset into an empty folder."""

    def save(path: str, content: bytes) -> None:
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)

    _render(directory, options, save)


def check_theme(options: Options) -> None:
    """Render a small directory and keep nothing, so that a fault in the user's templates shows before a crawl."""
    if not options.templates and not options.language:
        return
    languages = [options.language] if options.language else ["en", "ja"]
    for language in languages:
        _render(_sample_directory(), replace(options, language=language), lambda path, content: None)


def _render(directory: Directory, options: Options, save: Callable[[str, bytes], None]) -> None:
    catalog = DirectoryView(directory)
    theme = Theme(options.templates, options.language or language_of(directory))
    with theme.explaining_faults():
        writer = Writer(catalog, theme, options, save)
        for write in _PARTS:
            write(catalog, writer)
        writer.finish()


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
    folded = [Folded(f"{news}ja", "お知らせ", "translation", "ja"), *posts]
    entries = [
        Entry(news, "a.example", "News", folded=folded, snippet="A line.", categories=categories),
        Entry(f"{home}news.pdf", "a.example", "Newsletter", "document"),
    ]
    inner = Folder("News", "news", entries, description="What is new.", synonyms=["Updates"])
    return Directory("purpose", sites, [Folder("About", "about", folders=[inner])], {"updates": "news"})
