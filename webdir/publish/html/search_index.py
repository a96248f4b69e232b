"""What the script in the browser searches and filters. It comes as scripts, since `file://` allows no `fetch`."""

import json
from collections.abc import Sequence
from urllib.parse import urlsplit

from webdir.publish.html.views import DirectoryView, FolderView, Kinds, PageView, SiteView
from webdir.publish.html.writer import Writer, by_count, outside

PAGES_PER_PART = 5000


def write_search(catalog: DirectoryView, writer: Writer) -> None:
    """A small file that every page loads, and the index in parts. Folders and filed pages come first."""
    origins = {site: "{}://{}".format(*urlsplit(site.listed.url)) for site in catalog.sites}
    numbers = {folder: number for number, folder in enumerate(catalog.folders)}
    kinds = {combination: number for number, combination in enumerate(catalog.kinds)}
    parts = by_count(sorted(catalog.pages, key=lambda page: not page.folders), PAGES_PER_PART) or [[]]

    def save(path: str, call: str, value: object) -> None:
        writer.save(path, f"webdir.{call}({json.dumps(value, ensure_ascii=False, separators=(',', ':'))});\n".encode())

    save("search/start.js", "start", {"text": writer.theme.strings, "parts": len(parts)})
    for number, pages in enumerate(parts):
        part: dict[str, object] = {"pages": [_page(page, origins, kinds, numbers) for page in pages]}
        if number == 0:
            part |= {
                "sites": [(site.key, site.name, site.listed.id, origins[site]) for site in catalog.sites],
                "kinds": list(kinds),
                "folders": [_folder(folder, numbers) for folder in catalog.folders],
            }
        save(f"search/{number}.js", "add", part)


def _folder(view: FolderView, numbers: dict[FolderView, int]) -> Sequence[object]:
    return view.path, view.name, view.folder.synonyms, numbers[view.parent] if view.parent else -1, view.site_count


def _page(
    page: PageView, origins: dict[SiteView, str], kinds: dict[Kinds, int], numbers: dict[FolderView, int]
) -> Sequence[object]:
    """A URL on its site's own host is given from its path on. Fields at the end are left off where empty."""
    url, origin = outside(page.url), origins[page.site]
    url = url.removeprefix(origin) if url.startswith(f"{origin}/") else url
    record: list[object] = [url, page.title, page.site.position, kinds[page.kinds]]
    rest = [page.labels, [numbers[folder] for folder in page.folders], page.kind if page.kind != "page" else ""]
    while rest and not rest[-1]:
        rest.pop()
    return record + rest
