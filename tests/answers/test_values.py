"""The notations of each type of value."""

from datetime import date

import pytest

from webdir.answers.questions import ValueType
from webdir.answers.values import find_values
from webdir.answers.values.dates import day_comes_first
from webdir.answers.values.found import Conventions
from webdir.page.content import Mark, Text


def values(type_, text, marks=(), **conventions):
    found = find_values(ValueType(type_), Text(text, tuple(marks)), Conventions(**conventions))
    return ", ".join(f"{value.value} {value.currency}".strip() for value in found)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "due Monday, 1-Mar-2027", "2027-03-01"),
        ("en", "Sept. 18th 2026 23:59", "2026-09-18"),
        ("en", "March 19-23, 2027", "2027-03-19, 2027-03-23"),
        ("en", "from the 26th to the 29th of November 2027", "2027-11-26, 2027-11-29"),
        ("en", "December 30 – January 2, 2027", "2026-12-30, 2027-01-02"),
        ("en", "2027-03-01T09:00", "2027-03-01"),
        ("en", "25/12/2027", "2027-12-25"),
        ("en", "Friday 5 March", "2027-03-05"),
        ("en", "Thursday 5 March", "2026-03-05"),  # the weekday tells the year
        ("en", "Fri 3/5/2027", "2027-03-05"),  # and the order
        ("en", "3/5/2027", ""),
        ("en", "Monday 5 March", ""),
        ("en", "30 February 2027", ""),
        ("en", "March 2027, version 1.2.10, open 24/7, and 5 may attend", ""),
        ("de", "am 3. Mai 2027 und 04.06.2027", "2027-05-03, 2027-06-04"),
        ("fr", "le 1er août 2027", "2027-08-01"),
        ("ja", "２０２７年７月１６日から１８日まで", "2027-07-16, 2027-07-18"),
        ("ja", "令和9年3月1日（月）、6/21(月)", "2027-03-01, 2027-06-21"),
    ],
)
def test_dates(language, text, expected):
    assert values("date", text, language=language, around=date(2027, 4, 1)) == expected


def test_a_date_has_no_value_where_nothing_tells_its_year():
    assert values("date", "5 March") == ""
    assert values("date", "5 March", [Mark("time", 0, 7, "2031-03-05T10:00")]) == "2031-03-05"


def test_other_dates_show_the_order_of_day_and_month():
    assert [day_comes_first(text) for text in ("25/12", "12/25", "3/4, 24/7")] == [True, False, None]
    assert values("date", "3/5/2027", is_day_first=True) == "2027-05-03"


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "9am, 12 a.m., 7.30pm, noon", "09:00, 00:00, 19:30, 12:00"),
        ("en", "2-3:20pm", "14:00, 15:20"),
        ("en", "11-1pm", "11:00, 13:00"),
        ("en", "1:30–2:45", "13:30, 14:45"),
        ("en", "May 5 - 10:00 UTC-12:00", "10:00"),
        ("en", "$9.30 for 2 hrs in room 12", ""),
        ("de", "19 Uhr, 9.00 - 12.30", "19:00, 09:00, 12:30"),
        ("ja", "午後2時半から3時間、10：00～18：00", "14:30, 10:00, 18:00"),
    ],
)
def test_times(language, text, expected):
    assert values("time", text, language=language) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("S$1,200.50 or 1.200,50 €", "1200.50 SGD, 1200.50 EUR"),
        ("$20 USD, $30", "20 USD, 30 $"),
        ("$500 $650", "500 $, 650 $"),
        ("550€ 750€", "550 EUR, 750 EUR"),
        ("£10-20", "10 GBP, 20 GBP"),
        ("Day 1 - $20", "20 $"),
        ("５，０００円、1万円", "5000 JPY, 10000 JPY"),
        ("Admission: free", "0"),
        ("Feel free to try 3 gluten-free dishes", ""),
    ],
)
def test_money(text, expected):
    assert values("money", text) == expected


def test_a_number_is_no_part_of_a_date_a_time_or_a_price():
    text = "1. Twelve teams, 1,200 members and no. 012345, since 5 May 1987 at 10:30 for $40"
    assert values("number", text) == "12, 1200, 012345, 1987"


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Tel: +44 (0)20 7946 0018", "+44 20 7946 0018"),
        ("en", "Ring 020 7946 0018.", "020 7946 0018"),
        ("en", "Phone 555 0100", "555 0100"),
        ("en", "ISBN 9780131103627, season 2026-2027, on 2027-03-01", ""),
        ("ja", "電話：０３－１２３４－５６７８ 〒113-0033", "03-1234-5678"),
    ],
)
def test_phones(language, text, expected):
    assert values("phone", text, language=language) == expected


def test_addresses_may_be_disguised_or_only_linked():
    assert values("email", "a.b@A.test, c [at] a [dot] test; meet at a.test") == "a.b@a.test, c@a.test"
    assert values("email", "Write to us", [Mark("mailto", 9, 11, "d@a.test")]) == "d@a.test"
    assert values("phone", "Ring us", [Mark("tel", 5, 7, "+442079460018")]) == "+44 20 7946 0018"
