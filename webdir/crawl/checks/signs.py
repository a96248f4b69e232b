"""What a URL or a page shows by its words. The checks use these beside what a site does, never in place of it."""

import re
import tomllib
from importlib.resources import files

from webdir import urls
from webdir.page import Page
from webdir.store.records import Fault

MAX_SHORT_TEXT = 600
"""An error page says little. A longer page with such a heading is about errors."""
MAX_LINKS_WITHOUT_MENU = 2
FIRST_HEADINGS = 2
FIRST_LINES = 5

_WORDS = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))


def _any_of(table: str, name: str, form: str = "{}") -> re.Pattern[str]:
    return re.compile(form.format("|".join(_WORDS[table][name])), re.IGNORECASE)


_HOME = _any_of("urls", "home", r"(?:{})(?:\.\w+)?")
_LANGUAGE = _any_of("urls", "language")
_SIGN_IN = _any_of("urls", "sign_in", r"(?:^|[/._-])(?:{})(?:[/.;]|$)")
_WALL_URL = _any_of("urls", "wall")
_MISSING = _any_of("pages", "missing")
_WALL = _any_of("pages", "wall")
_OUT_OF_SERVICE = _any_of("pages", "out_of_service")
_HOLDING = _any_of("pages", "holding")
_TITLE_SEPARATOR = re.compile(r"\s+[-–—|·:»]+\s+|｜")


def is_home_name(name: str) -> bool:
    return bool(_HOME.fullmatch(name))


def is_front_path(path: str) -> bool:
    """Whether the path is only another way to a front page.

    >>> [is_front_path(path) for path in ("", "en/home/", "index.php", "meet2019/")]
    [True, True, True, False]
    """
    return all(is_home_name(name) or _LANGUAGE.fullmatch(name) for name in path.split("/") if name)


def is_sign_in(url: str) -> bool:
    return bool(_SIGN_IN.search(urls.location(url)))


def inner_links(page: Page) -> list[str]:
    """The other pages of its site to which the page leads, each once."""
    by_key = {urls.page_key(link.url): link.url for link in page.links if link.kind in ("page", "frame")}
    by_key.pop(urls.page_key(page.url), None)
    return list(by_key.values())


def lacks_menu(page: Page) -> bool:
    targets = set()
    for link in page.links:
        if link.kind in ("page", "section"):
            targets.add(link.url)
            if len(targets) > MAX_LINKS_WITHOUT_MENU:
                return False
    return True


def is_short(page: Page) -> bool:
    """Whether it says as little as a wall does."""
    return len(page.text) <= MAX_SHORT_TEXT * 2


def is_about_its_host(page: Page) -> bool:
    """A page that a registrar shows for all its domains has only the domain for a name, and leads only away."""
    host = urls.location(page.url).partition("/")[0]
    is_named_so = any(host in label.lower() for label in _labels(page))
    return is_named_so and bool(page.links) and all(link.kind == "external" for link in page.links)


def fault_in_words(page: Page) -> Fault | None:
    """Whether the page itself says that it is not the one that was asked for."""
    if not is_short(page):
        return None
    if lacks_menu(page):
        embedded = [link.url for link in page.links if link.kind != "page" and not link.text]
        if _says(_WALL, _opening(page)) or _says(_WALL_URL, embedded):
            return Fault.BOT_WALL
        if len(page.text) <= MAX_SHORT_TEXT and _says(_OUT_OF_SERVICE, _opening(page)):
            return Fault.HOLDING_PAGE
    if len(page.text) <= MAX_SHORT_TEXT and _says(_MISSING, _labels(page)):
        return Fault.ERROR_PAGE
    return None


def says_it_is_holding(page: Page) -> bool:
    """Whether a start page says that it is a parked domain, a server's default page or a site yet to come."""
    return _says(_HOLDING, _opening(page))


def _labels(page: Page) -> list[str]:
    return [*_TITLE_SEPARATOR.split(page.title), *page.headings[:FIRST_HEADINGS]]


def _opening(page: Page) -> list[str]:
    return [*_labels(page), *page.text.splitlines()[:FIRST_LINES]]


def _says(pattern: re.Pattern[str], texts: list[str]) -> bool:
    return any(pattern.search(text) for text in texts)
