"""The static site that visitors browse."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from webdir.directory.model import Directory
from webdir.options import Options
from webdir.publish.html.browse import write_browse
from webdir.publish.html.compare import write_compare
from webdir.publish.html.folder_pages import write_folders, write_home, write_redirects
from webdir.publish.html.sample import sample_directory
from webdir.publish.html.search import write_search
from webdir.publish.html.site_pages import write_sites
from webdir.publish.html.theme import Theme, language_of
from webdir.publish.html.views import DirectoryView
from webdir.publish.html.writer import Writer

_PARTS = (write_home, write_folders, write_redirects, write_compare, write_sites, write_browse, write_search)


def write_site(directory: Directory, folder: Path, options: Options) -> None:
    """Write every page and asset into an empty folder."""

    def save(path: str, content: bytes) -> None:
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)

    _render(directory, options, save)


def check_theme(options: Options) -> None:
    """Render a small directory and keep nothing, so that a fault in the user's templates shows before a crawl."""
    if options.templates or options.language:
        for language in [options.language] if options.language else ["en", "ja"]:
            _render(sample_directory(), replace(options, language=language), lambda path, content: None)


def _render(directory: Directory, options: Options, save: Callable[[str, bytes], None]) -> None:
    catalog = DirectoryView(directory)
    theme = Theme(options.templates, options.language or language_of(directory))
    with theme.explaining_faults():
        writer = Writer(catalog, theme, options, save)
        for write in _PARTS:
            write(catalog, writer)
        writer.finish()
