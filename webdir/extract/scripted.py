"""Addresses that a page opens by script, where the markup alone tells which they are."""

import re

from lxml.etree import _Element as Element

from webdir.helpers.conventions import MARKUP, URLS

MAX_HANDLER_LENGTH = 1000

_PAGE_FILE = rf"""[^\s'"<>?#]+\.(?:{"|".join(URLS["page_extensions"])})(?:[?#][^\s'"]*)?"""
_PLAIN_URL = re.compile(rf"(?:https?://|\.{{0,2}}/)\S*|[\w./-]+/|{_PAGE_FILE}", re.IGNORECASE)
_GOES_TO = r"(?:\blocation(?:\.href)?\s*=|\b(?:location\.assign|location\.replace|window\.open)\s*\()\s*"
# A string that is joined to something else is only a part of the address.
_GOES_TO_STRING = re.compile(rf"""{_GOES_TO}(['"])(?P<url>[^'"\\]+)\1(?!\s*\+)""")
_GOES_TO_CHOICE = re.compile(rf"{_GOES_TO}[\w.\[\]]*\bvalue\b(?!\s*\+)")
# A site's own function, such as openWin('map.html'). It counts only if both its name and its argument say so.
_CALL_WITH_PAGE = re.compile(
    rf"""(?P<name>\b\w+)\s*\((?:[^()+]*,)?\s*(['"])(?P<url>{_PAGE_FILE}|(?:https?:/)?/[^\s'"]*)\2\s*[,)]"""
)
_QUOTED_PAGE = re.compile(rf"""['"]({_PAGE_FILE}|\.{{0,2}}/[\w./-]+|[\w-]+/)\\?['"]""", re.IGNORECASE)
_WRITTEN_LINK = re.compile(r"""\bhref\s*[=:]\s*\\?['"]([\w./?=&%:-]+)""")
_OPENING_FUNCTION = re.compile(MARKUP["opening_function"], re.IGNORECASE)


def handler_target(script: str) -> str | None:
    """Where an `onclick` or a `javascript:` link leads.

    >>> handler_target("location.href='venue.html'; return false")
    'venue.html'
    """
    # A handler that asks first is about to delete, buy or log out.
    if len(script) > MAX_HANDLER_LENGTH or "confirm(" in script:
        return None
    if direct := _GOES_TO_STRING.search(script):
        return direct["url"]
    for call in _CALL_WITH_PAGE.finditer(script):
        if _OPENING_FUNCTION.search(call["name"]):
            return call["url"]
    return None


def addresses_in(script: str) -> list[str]:
    """The strings of a script that look like the address of a page, the likeliest first.

    >>> addresses_in("load('nav.html'); link.href = 'venue'")
    ['venue', 'nav.html']
    """
    return _WRITTEN_LINK.findall(script) + _QUOTED_PAGE.findall(script)


def option_target(option: Element) -> str | None:
    """Where an `<option>` of a jump menu leads: its value looks like an address, or the menu's handler opens it."""
    value = option.get("value", "").strip()
    if _PLAIN_URL.fullmatch(value):
        return value
    menu = next(option.iterancestors("select"), None)
    if menu is None or not any(map(str.isalpha, value)):
        return None  # "", "0" and "#" stand for the prompt
    return value if _GOES_TO_CHOICE.search(menu.get("onchange", "")[:MAX_HANDLER_LENGTH]) else None
