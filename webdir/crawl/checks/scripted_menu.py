"""Whether a script makes a site's menu, so that its links show only a part of it. No script is run."""

import re
from collections.abc import Callable

from lxml import etree
from lxml.etree import _Element as Element

from webdir import urls
from webdir.crawl.checks import Check, Probe
from webdir.crawl.checks.likeness import likeness
from webdir.extract.markup import contains, text_length
from webdir.extract.parsing import parse
from webdir.extract.scripted import addresses_in
from webdir.page import Page

MAX_PAGES_WITHOUT_MENU = 3
"""The start page, and a stray link or two, as to a privacy notice."""
MAX_SCRIPTS = 5
MAX_ADDRESSES_TRIED = 5
MIN_SCRIPTED_LINKS = 3

# Such as `javascript:go('venue')`, whose address only the script knows.
_COUNT_SCRIPTED_LINKS = etree.XPath(
    """count(//*[@data-href or @routerlink or (starts-with(@href, 'javascript:') and contains(@href, "'"))])"""
)
_MENU_NAMES = re.compile(r"(?:(?:main|global|site|top|g)[-_]?)?(?:nav|navi|navbar|navigation|menu)(?:[-_]placeholder)?")


def has_scripted_menu(
    start: Page, is_unreached: Callable[[str], bool] | None, is_true: Callable[[Page], bool]
) -> Check[bool]:
    """True if the start page leaves an empty place for its menu, or its scripts name a page that no link does.

    Without `is_unreached`, only the first is asked.
    """
    root, _ = parse((yield from _text_at(start.url)))
    if _has_empty_menu(root):
        return True
    if not is_unreached:
        return False
    if _COUNT_SCRIPTED_LINKS(root) >= MIN_SCRIPTED_LINKS:
        return True
    scripts = [script.text or "" for script in root.iter("script")]
    for url in _own_scripts(root, start.url)[:MAX_SCRIPTS]:
        scripts.append((yield from _text_at(url)))

    named = (urls.resolve(start.url, address) for address in addresses_in("\n".join(scripts)))
    unreached = [url for url in dict.fromkeys(named) if url and is_unreached(url)]
    for url in unreached[:MAX_ADDRESSES_TRIED]:
        _, page = yield Probe(url)
        if page and likeness(page) != likeness(start) and is_true(page):
            return True
    return False


def _text_at(url: str) -> Check[str]:
    probe = Probe(url, wants_body=True)
    answer = yield probe
    return probe.body.decode(errors="replace") if answer.fetch.status == 200 else ""


def _has_empty_menu(root: Element) -> bool:
    menus = [part for part in root.iter("nav", "div", "ul") if part.tag == "nav" or _is_named_menu(part)]
    return bool(menus) and not any(contains(menu, "a") or text_length(menu) for menu in menus)


def _is_named_menu(element: Element) -> bool:
    return bool(_MENU_NAMES.fullmatch(element.get("id", "").lower()))


def _own_scripts(root: Element, page_url: str) -> list[str]:
    host = urls.location(page_url).partition("/")[0] + "/"
    sources = [urls.resolve(page_url, source) for script in root.iter("script") if (source := script.get("src"))]
    return [url for url in sources if url and urls.location(url).startswith(host)]
