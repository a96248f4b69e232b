"""Prices and other numbers, as bare amounts such as 1200.50."""

import re
from dataclasses import replace
from datetime import date
from decimal import Decimal

from price_parser.parser import parse_number

from webdir.answers.knowledge import listed
from webdir.answers.values.dates import find_dates
from webdir.answers.values.found import DIGIT, LETTER, NOTATION, RANGE, Conventions, Found, Part, any_of, overlaps
from webdir.answers.values.times import find_times
from webdir.page.content import Text

_MONEY, _NUMBER = NOTATION["money"], NOTATION["number"]
_CURRENCIES = {code.lower(): code for code in listed(_MONEY["codes"])}
for _currency, _signs in _MONEY["signs"].items():
    _CURRENCIES.update(dict.fromkeys(listed(_signs.lower()), _currency))
_NUMBER_WORDS = {word: number for number, word in enumerate(listed(_NUMBER["words"]))}

_FIGURES = r"(?:\d{1,3}(?:[,.']\d{3}(?!\d))+|\d{1,3}(?: 000| \d00)+(?!\d)|\d{1,15})(?:[.,]\d\d?(?!\d))?"
_AMOUNT = rf"(?<!\d)(?<!\d[.,])(?P<figures>{_FIGURES})(?!\d)(?:\s?(?P<multiplier>{any_of(_NUMBER['multipliers'])}))?"
_SIGNS = ", ".join(_MONEY["signs"].values())
# A code counts only in capitals: "try 3" is no price.
_SIGN = rf"(?:(?-i:{any_of(_MONEY['codes'])})|{any_of(_SIGNS)})"
_ANY_SIGN = re.compile(rf"(?<!{LETTER}){_SIGN}", re.IGNORECASE)
_PRICE = re.compile(
    rf"(?:(?<!{LETTER})(?P<before>{_SIGN})\s?(?P<also_before>[$¥])?\s?)?{_AMOUNT}(?:[.,][-–]+)?"
    rf"(?:\s?(?P<after>{_SIGN})(?(before)(?!\s?[\d$¥])|(?!\d)))?",
    re.IGNORECASE,
)
_FREE = re.compile(rf"(?<![-\w]){any_of(_MONEY['free'])}(?!-|\s+{LETTER})|無料", re.IGNORECASE)
_BARE_PRICE = re.compile(rf"\W*{_FIGURES}\W*(?:\^\d)?")
_BETWEEN_ENDS = re.compile(rf"\s*{RANGE}\s*", re.IGNORECASE)
_COUNT = re.compile(
    rf"(?<!{LETTER})(?<![\^_/@]){_AMOUNT}(?![.,]\d|[/@_])|\b(?P<word>{any_of(_NUMBER_WORDS)})(?!-{LETTER}*(?:one|half))",
    re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"\(?\d\d?[.)]\s")


def find_money(text: Text, conventions: Conventions) -> list[Found]:
    found = [Found(*match.span(), "0") for match in _FREE.finditer(text.text)]
    if not DIGIT.search(text.text):
        return found
    is_bare_price = conventions.currency is not None and _BARE_PRICE.fullmatch(text.text)
    previous: Found | None = None
    previous_has_sign = False
    for match in _PRICE.finditer(text.text):
        price = Found(*match.span(), _amount(match), currency=_currency_of(match, conventions))
        has_sign = bool(price.currency)
        is_range = previous and _BETWEEN_ENDS.fullmatch(text.text, previous.end, price.start)
        if previous and is_range and _may_span(previous, price):
            if previous_has_sign:
                found.pop()
            whole = replace(price, start=previous.start, currency=price.currency or previous.currency)
            found += [replace(whole, value=previous.value, part=Part.START), replace(whole, part=Part.END)]
            previous = None
            continue
        if has_sign:
            found.append(price)
        elif is_bare_price and not previous:
            found.append(replace(price, currency=conventions.currency or "", is_inferred=True))
        previous, previous_has_sign = price, has_sign
    return found


def _may_span(low: Found, high: Found) -> bool:
    """ "$10-20" and "10-20 €" are ranges, and "Day 1 - $20" is none."""
    if Decimal(low.value) >= Decimal(high.value):
        return False
    if low.currency and high.currency:
        return low.currency == high.currency
    return bool(low.currency or high.currency) and high.start - low.end == 1


def named_currency(text: str) -> str | None:
    """The currency that a text names, "" if it names several, and None if it names none."""
    currencies = {_CURRENCIES[sign.lower()] for sign in _ANY_SIGN.findall(text) if sign.lower() in _CURRENCIES}
    if len(currencies) > 1:
        currencies -= {"$", "¥"}
    if not currencies:
        return None
    return currencies.pop() if len(currencies) == 1 else ""


def find_numbers(text: Text, conventions: Conventions) -> list[Found]:
    """Any number but a price, a time, the day of a date or the number of a list's item."""
    matches = list(_COUNT.finditer(text.text))
    if not matches:
        return []
    # With a year to fall back on, a date that lacks one is still known for a date.
    dates = find_dates(text, replace(conventions, around=conventions.around or date(2000, 1, 1)))
    others = find_times(text, conventions) + find_money(text, replace(conventions, currency=None))
    found = []
    for match in matches:
        if match["word"]:
            found.append(Found(*match.span(), str(_NUMBER_WORDS.get(match["word"].lower(), 0))))
        elif overlaps(*match.span(), others) or (match.start() <= 1 and _LIST_NUMBER.match(text.text)):
            continue
        elif len(match[0]) == 4 or not overlaps(*match.span(), dates):
            found.append(Found(*match.span(), _amount(match, keeps_zeros=True)))
    return found


def bare_amount(amount: Decimal) -> str:
    """
    >>> bare_amount(Decimal("1200.50")), bare_amount(Decimal("500.00"))
    ('1200.50', '500')
    """
    return f"{amount:.0f}" if amount == amount.to_integral_value() else f"{amount:f}"


def _amount(match: re.Match[str], keeps_zeros: bool = False) -> str:
    figures = match["figures"]
    if keeps_zeros and figures.isdigit() and not match["multiplier"]:
        return figures  # a registration number may begin with 0
    amount = parse_number(figures.replace("'", ""), "." if figures.startswith("0.") else None) or Decimal(0)
    return bare_amount(amount * _NUMBER["multipliers"].get((match["multiplier"] or "").lower(), 1))


def _currency_of(match: re.Match[str], conventions: Conventions) -> str:
    """Of two signs, as in "$20 USD", the one that says more."""
    signs = [_CURRENCIES.get(sign.lower(), "") for sign in match.group("before", "after") if sign]
    currency = max(signs, key=len, default="")
    return "JPY" if currency == "¥" and conventions.language == "ja" else currency
