"""Telephone numbers and e-mail addresses."""

import re

import phonenumbers

from webdir.answers.knowledge import listed
from webdir.answers.values.found import DIGIT, LETTER, NOTATION, Conventions, Found, any_of, overlaps
from webdir.page.content import Text

MIN_DIGITS, MAX_DIGITS = 7, 15

_WORDS = NOTATION["phone"]
_DIGITS = re.compile(r"(?<![\d/=#.-])(?<![A-Za-z]{4})\(?\+?\(?\d(?:[ ().‐‑–−/-]{0,3}\d){6,16}(?![\d@:])")
_CUE = re.compile(rf"(?:(?<!{LETTER}){any_of(_WORDS['cues'])}|[☎📞℡])\D{{0,16}}$", re.IGNORECASE)
_DATE_OR_YEARS = re.compile(r"(?:19|20)\d\d\W{1,3}(?:\d\d?\W\d\d?|(?:19|20)\d\d)|\d\d?\W\d\d?\W(?:19|20)\d\d")

_AT = r"@|\s?[\[({<]\s?(?:at|@)\s?[\])}>]\s?|\s@\s|\s(?-i:AT)\s|\sat\s(?=[\w-]+\s\W?dot\W?\s)"
_DOT = r"\.|\s?[\[({<]\s?(?:dot|\.)\s?[\])}>]\s?|\sdot\s"
_ADDRESS = re.compile(
    rf"(?<![a-z0-9_+.-])(?P<name>[a-z0-9_+-]{{1,64}}(?:(?:{_DOT})[a-z0-9_+-]{{1,64}}){{0,5}})(?:{_AT})"
    rf"(?P<domain>(?:[a-z0-9-]{{1,63}}(?:{_DOT})){{1,6}}[a-z]{{2,24}})(?![a-z0-9])",
    re.IGNORECASE,
)
_MAY_HAVE_ADDRESS = re.compile(r"@|\bat\b", re.IGNORECASE)


def find_phones(text: Text, conventions: Conventions) -> list[Found]:
    """A number with its country code is given in the international form, and any other as it is written."""
    found = []
    for match in _DIGITS.finditer(text.text) if DIGIT.search(text.text) else ():
        has_cue = bool(_CUE.search(text.text, max(0, match.start() - 30), match.start()))
        is_linked = any(
            mark.kind == "tel" and mark.start < match.end() and match.start() < mark.end for mark in text.marks
        )
        number = phone_number(match[0])
        if number and (has_cue or is_linked or _is_valid(match[0], conventions)):
            found.append(Found(*match.span(), number))
    for mark in text.marks:
        if mark.kind == "tel" and not overlaps(mark.start, mark.end, found) and (number := phone_number(mark.value)):
            found.append(Found(mark.start, mark.end, number))
    return found


def phone_number(written: str) -> str:
    """The number as it is published, or "" if it cannot be one."""
    if not MIN_DIGITS <= len(DIGIT.findall(written)) <= MAX_DIGITS or _DATE_OR_YEARS.fullmatch(written):
        return ""
    if written.count("(") > written.count(")"):
        written = written.removeprefix("(")
    if "+" not in written:
        return written
    try:
        number = phonenumbers.parse(written)
    except phonenumbers.NumberParseException:
        return ""
    is_possible = phonenumbers.is_possible_number(number)
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.INTERNATIONAL) if is_possible else ""


def _is_valid(written: str, conventions: Conventions) -> bool:
    """Whether digits that nothing calls a telephone number are one, grouped as their country groups them."""
    if "+" in written:
        return True
    if written.isdigit() and not written.startswith("0"):
        return False
    regions = [_WORDS["domains"].get(conventions.country, conventions.country.upper())]
    regions += listed(_WORDS["regions"].get(conventions.language, ""))
    for region in regions:
        if region in phonenumbers.SUPPORTED_REGIONS and any(phonenumbers.PhoneNumberMatcher(written, region)):
            return True
    return False


def find_emails(text: Text, conventions: Conventions) -> list[Found]:
    """Also those written as "name [at] example [dot] org"."""
    found = []
    for match in _ADDRESS.finditer(text.text) if _MAY_HAVE_ADDRESS.search(text.text) else ():
        found.append(Found(*match.span(), _address(match)))
    for mark in text.marks:
        linked = _ADDRESS.match(mark.value) if mark.kind == "mailto" else None
        if linked and not overlaps(mark.start, mark.end, found):
            found.append(Found(mark.start, mark.end, _address(linked)))
    return found


def _address(match: re.Match[str]) -> str:
    name, domain = (re.sub(_DOT, ".", match[part], flags=re.IGNORECASE) for part in ("name", "domain"))
    return f"{name}@{domain.lower()}"
