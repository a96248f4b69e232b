"""Two versions of one page, and what is told of them."""

import pytest

from webdir.changes.change import Update
from webdir.changes.page_differences import differences
from webdir.changes.sifting import Revision, tell
from webdir.changes.units import units_of
from webdir.extract.document import extract_page
from webdir.publish.change_wording import in_full

AROUND = (
    "<h1>Page</h1><p>Everything that you need to know about the meeting is on this page.</p>{}<p>See you there.</p>"
)


def told(old, new):
    pages = [extract_page(AROUND.format(body), "http://a.test/", site="a.test") for body in (old, new)]
    found = differences(*(units_of(page.content.passages) for page in pages))
    update = Update("2027-02-01T09:00:00+00:00", "a.test", "http://a.test/", "http://a.test/", "Page", ())
    tell([Revision(update, "2027-01-04T09:00:00+00:00", found, is_section=False)])
    return [in_full(change, lambda key: key.removeprefix("change_")) for change in update.changes]


def table(*rows):
    cells = ["".join(f"<td>{cell}</td>" for cell in row.split("|")) for row in rows]
    cells[0] = cells[0].replace("td>", "th>")
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def lines(text):
    return text if text.startswith("<") else "".join(f"<p>{line}</p>" for line in text.split("//"))


FEES = table("Ticket|Early|Late", "Regular|S$1,200|S$1,400", "Student|S$600|S$700")

NOISE = [
    ("Visitors: 10,234", "Visitors: 10,871"),
    ("You are visitor number 00412 since 1999.", "You are visitor number 00498 since 1999."),
    ("This page has been viewed 88 times.", "This page has been viewed 131 times."),
    ("412 views | 3 comments", "530 views | 4 comments"),
    ("0012345", "0012399"),
    ("Visitors//1234", "Visitors//1301"),
    ("あなたは１２３４人目の訪問者です", "あなたは１３０１人目の訪問者です"),
    ("本日: 12 昨日: 40 累計: 9001", "本日: 3 昨日: 51 累計: 9950"),
    ("Last updated: Monday, 4 January 2027, 10:15 UTC", "Last updated: Sunday, 31 January 2027, 08:00 UTC"),
    ("Last modified on 2027-01-02T10:15:00Z by ada", "Last modified on 2027-01-20T11:00:09Z by ada"),
    ("Last modified: Sat Jan 2 10:15:00 JST 2027", "Last modified: Wed Jan 20 11:00:09 JST 2027"),
    ("Updated Jan. 2, 2027", "Updated Jan. 20, 2027"),
    ("<dl><dt>Last updated</dt><dd>2 May 2026</dd></dl>", "<dl><dt>Last updated</dt><dd>9 May 2026</dd></dl>"),
    ("The fee is $200 (updated 2 January).", "The fee is $200 (updated 20 January)."),
    ("最終更新日：2027年1月2日（土）", "最終更新日：2027年1月20日（水）"),
    ("2027/1/2 更新", "2027/1/20 更新"),
    ("Zuletzt aktualisiert am 2. Januar 2027", "Zuletzt aktualisiert am 3. März 2027"),
    ("© 2019–2026 The Society", "© 2019–2027 The Society"),
    ("Page generated in 0.021 seconds", "Page generated in 0.034 seconds"),
    ("Monday, January 4, 2027", "Monday, February 1, 2027"),
    ("Posted 3 days ago", "Posted a month ago"),
    ("Only 45 days left to register!", "Only 17 days left to register!"),
    ("45 days until the conference", "17 days until the conference"),
    ("45//days//03//hours", "17//days//11//hours"),
    ("開催まであと45日", "開催まであと17日"),
    ("Tip of the day: bring an umbrella.", "Tip of the day: trams run until late."),
    ("<h2>今日の一言</h2><p>急がば回れ。</p>", "<h2>今日の一言</h2><p>継続は力なり。</p>"),
    ("“The best meeting of my year.” – Ada", "“I learned so much from everyone.” – Ben"),
    ("Gold: Acme, Bolt and Cog", "Gold: Cog, Acme and Bolt"),
    ("1. Ada Lee//2. Ben Roy", "1. Ben Roy//2. Ada Lee"),
    (FEES, table("Ticket|Late|Early", "Student|S$700|S$600", "Regular|S$1,400|S$1,200")),
    ("<h2>A</h2><p>It costs $5.</p><h2>B</h2><p>Eat.</p>", "<h2>A</h2><h2>B</h2><p>Eat.</p><p>It costs $5.</p>"),
    ("Lunch is included. Dinner costs $40.", "Lunch is included.//Dinner  costs $40"),
]

CHANGES = [
    (FEES, FEES.replace("1,200", "1,900"), ["Regular › Early: S$1,200 → S$1,900"]),
    (FEES, FEES.replace("Early", "Until 1 May"), ["Early → Until 1 May"]),
    (
        FEES,
        FEES.replace("</table>", "<tr><td>Guest<td>S$90<td>S$99</table>"),
        ["added: Guest | Early: S$90 | Late: S$99"],
    ),
    (table("|Fee", "A|$1", "B|$2"), table("|Fee", "A|$2", "B|$1"), ["A › Fee: $1 → $2", "B › Fee: $2 → $1"]),
    (table("|Fee", "Visitors|500", "B|2"), table("|Fee", "Visitors|600", "B|2"), ["Visitors › Fee: 500 → 600"]),
    (
        table("Date|What", "1 May|Papers", "1 June|Talks"),
        table("Date|What", "8 May|Papers", "1 June|Talks"),
        ["Papers › Date: 1 May → 8 May"],
    ),
    (
        table("区分|参加費", "一般|5,000円", "学生|無料"),
        table("区分|参加費", "一般|5,000円", "学生|1,000円"),
        ["学生 › 参加費: 無料 → 1,000円"],
    ),
    ("<dl><dt>Student</dt><dd>$50</dd></dl>", "<dl><dt>Student</dt><dd>$60</dd></dl>", ["Student: $50 → $60"]),
    ("Student//$50//Staff//$90", "Student//$90//Staff//$50", ["Student: $50 → $90", "Staff: $90 → $50"]),
    ("Fee//120", "Fee//150", ["Fee: 120 → 150"]),
    ("It is $1.50", "It is $150", ["It is $1.50 → It is $150"]),
    ("Visitors: $5", "Visitors: $8", ["Visitors: $5 → Visitors: $8"]),
    ("Visitors: 10:00–17:00", "Visitors: 11:00–17:00", ["Visitors: 10:00–17:00 → Visitors: 11:00–17:00"]),
    (
        "Fee: $5 (last updated 2 May)",
        "Fee: $8 (last updated 9 May)",
        ["Fee: $5 (last updated 2 May) → Fee: $8 (last updated 9 May)"],
    ),
    ("Updated deadline: 2 May", "Updated deadline: 9 May", ["Updated deadline: 2 May → Updated deadline: 9 May"]),
    ("Due (updated: 2 May)", "Due (updated: 9 May)", ["Due (updated: 2 May) → Due (updated: 9 May)"]),
    ("Cancel 14 days before", "Cancel 30 days before", ["Cancel 14 days before → Cancel 30 days before"]),
    ("更新料 1,000円", "更新料 2,000円", ["更新料 1,000円 → 更新料 2,000円"]),
    ("本日 10:00 開場", "本日 11:00 開場", ["本日 10:00 開場 → 本日 11:00 開場"]),
    ("Papers: 1 May", "Papers: <s>1 May</s> 8 May", ["Papers: 1 May → Papers: ~~1 May~~ 8 May"]),
    ("Deadline//4 January 2027", "Deadline//1 February 2027", ["Deadline: 4 January 2027 → 1 February 2027"]),
    ("<h2>Venue</h2><p>Raffles</p>", "<h2>Venue</h2><p>Marina Bay Sands</p>", ["Venue: Raffles → Marina Bay Sands"]),
    (
        "会場は東京大学です。受付は1階です。",
        "会場は京都大学です。受付は1階です。",
        ["会場は東京大学です。 → 会場は京都大学です。"],
    ),
    (
        "<h2>Monday</h2><p>Dinner</p><h2>Friday</h2>",
        "<h2>Monday</h2><h2>Friday</h2><p>Dinner</p>",
        ["Monday: Dinner → Friday: Dinner"],
    ),
    ("<h2>Fees</h2><p>It costs $5.</p>", "<h2>Prices</h2><p>It costs $5.</p>", ["Fees → Prices"]),
    ("Lunch is included.//Bring a pen.", "Bring a pen.", ["removed: Lunch is included."]),
]


@pytest.mark.parametrize(("old", "new"), NOISE)
def test_noise_is_not_told(old, new):
    assert told(lines(old), lines(new)) == []


@pytest.mark.parametrize(("old", "new", "expected"), CHANGES)
def test_a_change_is_told_with_what_it_stands_under(old, new, expected):
    assert told(lines(old), lines(new)) == expected


@pytest.mark.parametrize(("old", "new"), NOISE)
def test_noise_does_not_hide_a_fee_beside_it(old, new):
    changes = told(f"{lines(old)}<p>The fee is $200.</p>", f"{lines(new)}<p>The fee is $250.</p>")
    assert changes and all(change.endswith("The fee is $200. → The fee is $250.") for change in changes)


def test_a_long_sentence_is_cut_around_what_differs():
    long = "word " * 300 + "costs {} for each " + "word " * 300
    [change] = told(lines(long.format("$1,200")), lines(long.format("$1,900")))
    assert "$1,200" in change and "$1,900" in change and len(change) < 900
