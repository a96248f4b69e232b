"""An address that was once published keeps leading somewhere, unless the editor has hidden its folder.

A forwarding page is itself published, so the next build writes it again.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from webdir.publish.html.views import DirectoryView, folder_path
from webdir.publish.html.writer import Pager, Writer

# Only such paths are ever written, whatever a damaged list of files says.
_PAGE = re.compile(r"(?:[a-z]+/)?\w[\w.-]*\.html", re.ASCII)


@dataclass(frozen=True, slots=True)
class _Destination:
    """What `redirect.html` reads of a folder."""

    path: str
    name: str


def former_pages(files: Iterable[str], hidden_ids: Iterable[str]) -> list[str]:
    """Those of the last build's files that must not go missing."""
    hidden = set(map(folder_path, hidden_ids))
    pages = [path for path in files if _PAGE.fullmatch(path) and not path.startswith("assets/")]
    return [path for path in pages if _first_page(path) not in hidden]


def write_forwards(catalog: DirectoryView, writer: Writer, former: Iterable[str]) -> None:
    """Call it when every other page is written."""
    named = {view.path: _Destination(view.path, view.name) for view in catalog.folders}
    for old, new in catalog.redirects.items():
        named.setdefault(folder_path(old), named[folder_path(new)])
    named |= {site.path: _Destination(site.path, site.name) for site in catalog.sites}
    present = frozenset(writer.written)
    for path in former:
        if path in present:
            continue
        first = _first_page(path)
        destination = named.get(first)
        for nearest in (first, f"{path.rpartition('/')[0]}/index.html"):
            if not destination and nearest in present:
                destination = _Destination(nearest, writer.title)
        canonical = destination.path if destination else "index.html"
        writer.unlisted_page("redirect.html", Pager(path), folder=destination, canonical=canonical, has_moved=False)


def _first_page(path: str) -> str:
    """The page that a list's later pages, and a site's own list in a folder, belong to.

    >>> _first_page("folders/news.a-example-1f2e.2.html")
    'folders/news.html'
    """
    return f"{path.partition('.')[0]}.html"
