"""URLs: resolving them as a browser does, and telling which of them name one page."""

import re
from functools import lru_cache
from urllib.parse import quote, unquote

from ada_url import URL, join_url

from webdir.helpers.conventions import URLS

MAX_URL_LENGTH = 2000

_PAGE_EXTENSION = rf"\.(?:{'|'.join(URLS['page_extensions'])})"
_PAGE_FILE = re.compile(rf"{_PAGE_EXTENSION}$", re.IGNORECASE)
_INDEX_FILE = re.compile(rf"(?<=/)(?:{'|'.join(URLS['index_names'])}){_PAGE_EXTENSION}$", re.IGNORECASE)
_VISITOR_PARAMETER = re.compile("|".join(URLS["visitor_parameters"]), re.IGNORECASE)
_DOCUMENTS = tuple(f".{extension}" for extension in URLS["document_extensions"])
_FILES = _DOCUMENTS + tuple(f".{extension}" for extension in URLS["file_extensions"])
_QUERY = re.compile(r"^([^?#]*\?)([^#]*)")
_SLASHES = re.compile(r"//+")
_ROUTE = re.compile(r"#[/!][^#]*")
_SESSION_FOLDER = re.compile(r"/\((?:[A-Z]\([\w-]+\))+\)(?=/)")  # ASP.NET without cookies: /(S(lit3py55t21z5v55))/
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")

_cached = lru_cache(maxsize=1 << 16)


@_cached
def resolve(base: str, href: str, encoding: str = "utf-8") -> str | None:
    """The http or https URL that `href` leads to, or None. Credentials are left out.

    >>> resolve("http://example.org/a/b", "../c d")
    'http://example.org/c%20d'
    """
    if len(href) > MAX_URL_LENGTH:
        return None
    try:
        resolved = join_url(base, href if href.isascii() else _QUERY.sub(lambda query: _sent(query, encoding), href))
    except ValueError:
        return None
    if not resolved.startswith(("http:", "https:")):
        return None
    # Taking a URL apart is five times as slow, and needed only to drop credentials or an empty query or fragment.
    if "@" in resolved or "?#" in resolved or resolved.endswith(("?", "#")):
        url = URL(resolved)
        resolved = url.origin + url.pathname + url.search + url.hash
    return resolved if len(resolved) <= MAX_URL_LENGTH else None


def _sent(query: re.Match[str], encoding: str) -> str:
    """Browsers send a query in the encoding of its page, and always send a path in UTF-8."""
    encoding = "utf-8" if encoding.startswith("utf") else encoding
    # A character that the encoding lacks goes as `&#128512;`, with those three marks escaped too.
    return query[1] + _NOT_ASCII.sub(
        lambda text: quote(text[0], safe="", encoding=encoding, errors="xmlcharrefreplace"), query[2]
    )


def _marked(mark: str, part: str) -> str:
    return mark + part if part else ""


def _route(url: str) -> str:
    """The fragment by which a page's script chooses what to show, with its `#`. The empty route is the page itself."""
    match = _ROUTE.match(url, max(0, url.find("#")))
    return match[0] if match and match[0].strip("#!/") else ""


def has_route(url: str) -> bool:
    return "#" in url and bool(_ROUTE.match(url, url.find("#")))


def without_fragment(url: str) -> str:
    """The URL of the whole page. A route stays, since it names a page.

    >>> without_fragment("http://example.org/#top"), without_fragment("http://example.org/#/about#top")
    ('http://example.org/', 'http://example.org/#/about')
    """
    return url.partition("#")[0] + _route(url) if "#" in url else url


def permalink(url: str) -> str:
    """The URL without its session and tracking parameters."""
    if "/(" in url:
        url = _SESSION_FOLDER.sub("", url)
    if "?" not in url and ";" not in url:
        return url
    url, _, fragment = url.partition("#")
    path, _, query = url.partition("?")
    path = ";".join(_chosen(path.split(";")))
    return path + _marked("?", "&".join(_chosen(query.split("&")))) + _marked("#", fragment)


def _chosen(parameters: list[str]) -> list[str]:
    return [parameter for parameter in parameters if parameter and not _VISITOR_PARAMETER.fullmatch(parameter)]


@_cached
def location(url: str) -> str:
    """The host and path of a resolved URL, as text, without what servers treat alike.

    >>> location("https://www.example.org/%7Eann/?page=2")
    'example.org/~ann/'
    """
    host_and_path = permalink(url).partition("#")[0].partition("?")[0].partition("://")[2]
    return unquote(_SLASHES.sub("/", host_and_path.removeprefix("www.")), errors="backslashreplace")


@_cached
def page_key(url: str) -> str:
    """One spelling for the resolved URLs that are taken for one page without asking the server.

    `index.php` and the like keep their name: a site may have one beside a different `index.html`.

    >>> page_key("http://www.example.org/a/index.html?utm_source=x#top")
    'example.org/a'
    """
    path = location(url).removesuffix("/index.html").rstrip("/")
    if "?" not in url and "#" not in url:
        return path
    query = permalink(url).partition("#")[0].partition("?")[2]
    parameters = sorted(unquote(parameter, errors="backslashreplace") for parameter in query.split("&"))
    return path + _marked("?", "&".join(parameters)) + unquote(_route(url)).rstrip("/")


def folder(url: str) -> str:
    """The location of the folder that holds the page, with its final slash."""
    return location(url).rpartition("/")[0] + "/"


def is_index(url: str) -> bool:
    """Whether the URL names its folder's own page, however that is spelled."""
    if "?" in page_key(url) or _route(url):
        return False
    return location(url).endswith("/") or bool(_INDEX_FILE.search(location(url)))


def is_page_file(url: str) -> bool:
    return bool(_PAGE_FILE.search(location(url)))


def is_document(url: str) -> bool:
    return location(url).lower().endswith(_DOCUMENTS)


def is_file(url: str) -> bool:
    """Whether the URL names a document, picture, archive or anything else that is not a web page."""
    return location(url).lower().endswith(_FILES)
