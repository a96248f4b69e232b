"""A URL taken apart: server, owner, directories, file name, extension and query."""

import re
import tomllib
from contextlib import suppress
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple
from urllib.parse import unquote

from tldextract import TLDExtract

from webdir.categories.tokens import count_words
from webdir.errors import WebdirError

MAX_URL_LENGTH = 8192

_SYNTAX = tomllib.loads(files(__package__).joinpath("syntax.toml").read_text("utf-8"))
DEFAULT_FILE = re.compile(_SYNTAX["default_file"], re.IGNORECASE)
LANGUAGE_DIRECTORY = re.compile(_SYNTAX["language_directory"], re.IGNORECASE)
LANGUAGE_ENDINGS: tuple[str, ...] = tuple(_SYNTAX["language_endings"])
IDLE_PARAMETER = re.compile(_SYNTAX["idle_parameter"], re.IGNORECASE)
COMPRESSIONS: list[str] = _SYNTAX["compressions"]
OWNER_MARKS: dict[str, str] = _SYNTAX["owners"]["marks"]
OWNER_DIRECTORIES: frozenset[str] = frozenset(_SYNTAX["owners"]["directories"])
ACCOUNT_HOSTS: frozenset[str] = frozenset(_SYNTAX["owners"]["accounts"])
NOT_ACCOUNTS: frozenset[str] = frozenset(_SYNTAX["owners"]["not_accounts"])
SUBDOMAIN_HOSTS: frozenset[str] = frozenset(_SYNTAX["owners"]["subdomains"])
OWNER_KINDS = (*OWNER_MARKS.values(), "directory", "account", "subdomain")

# One pattern finds every concept, each in a group of its name. All have a digit, which the lookahead checks cheaply.
_CONCEPTS = "|".join(f"(?P<{name}>{pattern.removeprefix('(?x)')})" for name, pattern in _SYNTAX["concepts"].items())
CONCEPT = re.compile(f"(?<![a-z0-9])(?=[a-z]*[-_.]?[0-9])(?:{_CONCEPTS})(?![a-z0-9])", re.VERBOSE | re.ASCII)

# Unlike `urlsplit`, this reads `www.example.com/a` as people mean it, and tells it from `mailto:a@example.com`.
_URL = re.compile(
    r"""(?: (?P<scheme> (?:[a-z][a-z0-9+.-]*:)?// ) (?:[^/?\#]*@)? )?
        (?P<host> [^\x00-\x2c/:-@\[-^`{-\x7f]+ | \[[0-9a-f:.]+\] ) (?P<port> :\d* )?
        (?P<path> /[^?\#]* )? (?: \?(?P<query> [^\#]* ) )? (?: \#.* )?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII | re.DOTALL,
)
_EXTENSION = re.compile(rf"\.((?:[a-z]\w{{0,4}}|7z|3gp)(?:\.(?:{'|'.join(COMPRESSIONS)}))?)\Z", re.I | re.ASCII)
_IPV4 = re.compile(r"\d+(\.\d+){3}")
_LAST_PIECE = re.compile(r"[-_.][a-z]+\Z")
_WWW = re.compile(r"www?\d*")
_split_host = TLDExtract(suffix_list_urls=(), cache_dir=None).extract_str  # The bundled list: never the network.


class Server(NamedTuple):
    host: str
    """In lower case and Unicode, without `www`."""
    subdomains: tuple[str, ...]
    domain: str
    """The registered name: `example` in `shop.example.co.uk`."""
    suffix: str
    owner: str
    """The subdomain, on a platform that gives one to each user."""

    @property
    def site(self) -> str:
        """What one party runs: the registered domain, or one user's share of a platform."""
        return ".".join(filter(None, (self.owner, self.domain, self.suffix)))


class Url(NamedTuple):
    server: Server
    owner: str
    owner_kind: str
    directories: tuple[str, ...]
    file: str
    """Without its extension."""
    extension: str
    query: tuple[tuple[str, str], ...]
    steps: tuple[str, ...]
    """The parts of the path that describe the page, its own name last.

    No language directory, `~owner` or default file is among them, so `/en/jobs`, `/jobs/` and
    `/~ann/jobs/index.html` all have the one step `jobs`.
    """
    depth: int
    """The number of steps below the home page of the owner or, without one, of the server."""
    words: int
    """The number of words in the last step."""
    path: str
    """Decoded."""

    @property
    def has_own_file(self) -> bool:
        """Whether the path ends in a file that is not just its directory's index."""
        return bool(self.file) and not DEFAULT_FILE.fullmatch(self.file)


def parse_url(url: str) -> Url:
    """Raises `WebdirError` for text that names no server.

    >>> parse_url("www.cs.cmu.edu/~ann/papers/ai99.ps.gz")[1:6]
    ('ann', 'tilde', ('~ann', 'papers'), 'ai99', 'ps.gz')
    """
    if len(url) > MAX_URL_LENGTH:
        raise WebdirError(f"a URL is longer than the limit of {MAX_URL_LENGTH} characters")
    match = _URL.fullmatch(url.strip())
    scheme, host, port, path, query = match.groups("") if match else ("",) * 5
    server = parse_server(host)
    if not server.host or not (scheme or _is_host_without_scheme(server, host, port, path)):
        raise WebdirError(f"not a web address: {url[:80]!r}")

    if ";" in path:
        path = re.sub(r";\w+=[^/]*", "", path)
    segments = path.split("/")
    if "%" in path:
        segments = [unquote(segment) for segment in segments]
        path = "/".join(segments)
    file, extension = segments.pop(), ""
    directories = tuple(filter(None, segments))
    if "." in file and file[0] not in OWNER_MARKS and (dot := _EXTENSION.search(file)):
        file, extension = file[: dot.start()], dot[1].lower()

    steps = [*directories]
    if file and not DEFAULT_FILE.fullmatch(file):
        name = file
        if extension and file.endswith(LANGUAGE_ENDINGS):
            name = _LAST_PIECE.sub("", file) or file
        steps.append(name)
    owner, owner_kind, owner_depth = _take_owner(server, steps)
    while len(steps) > owner_depth and LANGUAGE_DIRECTORY.fullmatch(steps[owner_depth]):
        del steps[owner_depth]
    parameters = _parse_query(query) if query else ()
    depth = len(steps) - owner_depth
    words = count_words(steps[-1]) if steps else 0
    return Url(server, owner, owner_kind, directories, file, extension, parameters, tuple(steps), depth, words, path)


def is_address(text: str) -> bool:
    try:
        parse_url(text)
    except WebdirError:
        return False
    return True


def _is_host_without_scheme(server: Server, host: str, port: str, path: str) -> bool:
    """Whether the start of a text such as `example.org/a` or `wiki:8080/a` is a host, and not just any word."""
    if (server.suffix and server.domain) or _IPV4.fullmatch(host):
        return True
    has_port_number = len(port) > 1
    return has_port_number and (bool(path) or "." in host)


@lru_cache(maxsize=4096)
def parse_server(host: str) -> Server:
    host = (unquote(host) if "%" in host else host).lower().strip(".")
    if "xn--" in host:
        host = ".".join(map(_decode_label, host.split(".")))
    label, _, parent = host.partition(".")
    if "." in parent and _WWW.fullmatch(label):
        host = parent
        label, _, parent = host.partition(".")
    suffix = _suffix_beneath(parent) or _split_host(host).suffix
    if suffix:
        *subdomains, domain = host.removesuffix(suffix).rstrip(".").split(".")
    else:  # An IP address, or a name on a private network.
        subdomains = [] if _IPV4.fullmatch(host) else host.split(".")[:-2]
        domain = host.split(".", len(subdomains))[-1]
    is_shared = subdomains and not SUBDOMAIN_HOSTS.isdisjoint((f"{domain}.{suffix}", f"{domain}.*"))
    owner = subdomains.pop(0) if is_shared else ""
    return Server(host, tuple(subdomains), domain, suffix, owner)


@lru_cache(maxsize=4096)
def _suffix_beneath(parent: str) -> str:
    """The public suffix of any host just beneath `parent`, if they share one. Hosts are many, and parents few."""
    parts = _split_host(f"any.{parent}")
    return parts.suffix if parts.domain else ""


def _decode_label(label: str) -> str:
    if label.startswith("xn--"):
        with suppress(UnicodeError):
            return label[4:].encode("ascii").decode("punycode")
    return label


def _take_owner(server: Server, steps: list[str]) -> tuple[str, str, int]:
    """The owner, its kind, and how many steps lead to its home. A sure owner is taken out of `steps`."""
    if steps and server.host in ACCOUNT_HOSTS and steps[0] not in NOT_ACCOUNTS:
        return steps.pop(0).lstrip("@"), "account", 0
    for position, step in enumerate(steps):
        if step[0] in OWNER_MARKS and len(step) > 1:
            return steps.pop(position)[1:], OWNER_MARKS[step[0]], position
        if position and steps[position - 1].lower() in OWNER_DIRECTORIES:
            return step, "directory", position + 1  # It stays a step, since /user/login names no one.
    return (server.owner, "subdomain", 0) if server.owner else ("", "", 0)


def _parse_query(query: str) -> tuple[tuple[str, str], ...]:
    parameters = []
    for parameter in query.replace(";", "&").replace("+", " ").split("&"):
        name, _, value = parameter.partition("=")
        if name and not IDLE_PARAMETER.fullmatch(name):
            parameters.append((unquote(name), unquote(value)) if "%" in parameter else (name, value))
    return tuple(parameters)
