"""Finding the values of one type in a line of text."""

from collections.abc import Callable
from decimal import Decimal

from webdir.answers.questions import ValueType
from webdir.answers.values.amounts import find_money, find_numbers
from webdir.answers.values.contacts import find_emails, find_phones
from webdir.answers.values.dates import find_dates
from webdir.answers.values.found import Conventions, Found, same_width
from webdir.answers.values.times import find_times
from webdir.page.content import Text
from webdir.text.phrases import bare

PHONE_DIGITS = 8
"""The end of a number, which is the same with and without the country's code."""

_FINDERS: dict[ValueType, Callable[[Text, Conventions], list[Found]]] = {
    ValueType.DATE: find_dates,
    ValueType.TIME: find_times,
    ValueType.MONEY: find_money,
    ValueType.NUMBER: find_numbers,
    ValueType.PHONE: find_phones,
    ValueType.EMAIL: find_emails,
}


def find_values(value_type: ValueType, text: Text, conventions: Conventions) -> list[Found]:
    """In the order in which they stand. The type is any but `text`."""
    found = _FINDERS[value_type](Text(same_width(text.text), text.marks), conventions)
    return sorted(found, key=lambda value: value.start)


def identity(value: str, value_type: ValueType) -> str:
    """What is equal for all ways of writing one value."""
    if value_type in (ValueType.MONEY, ValueType.NUMBER):
        return f"{Decimal(value).normalize():f}"
    if value_type is ValueType.PHONE:
        return bare(value)[-PHONE_DIGITS:]
    return bare(value) if value_type is ValueType.TEXT else value.lower()


def same_value(value: str, other: str, value_type: ValueType) -> bool:
    """A text is also the same as a longer one that has it."""
    one, another = identity(value, value_type), identity(other, value_type)
    return one in another if value_type is ValueType.TEXT else one == another
