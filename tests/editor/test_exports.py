"""directory.json and directory.csv."""

import csv
import io

import pytest


def rows(desk, **dialect):
    return list(csv.reader(io.StringIO(desk.files()["directory.csv"].decode("utf-8-sig"), newline=""), **dialect))


def test_an_entry(desk):
    desk.crawl(a={"people.html": "People", "people_ja.html": "People+", "staff": (301, "/people.html")})
    desk.build()
    [entry] = desk.folders()["People"]["pages"]
    assert desk.published()["format"] == 1
    assert (entry["url"], entry["site"], entry["title"]) == ("http://a.test/people.html", "a.test", "People")
    assert (entry["confidence"], entry["evidence"], entry["aliases"]) == (
        0.9,
        ["the site has no likelier page"],
        ["a.test/staff"],
    )
    assert entry["categories"]["bibliographic"] == "people-list"
    assert [(page["url"], page["reason"]) for page in entry["folded"]] == [
        ("http://a.test/people_ja.html", "translation")
    ]


def test_the_csv_has_a_row_for_each_placement(desk):
    desk.crawl(a={"1": "研究/業績", "2": "研究/業績"}, b={"1": "研究/業績"})
    desk.build()
    assert desk.files()["directory.csv"].startswith(b"\xef\xbb\xbffolder_id,folder,site_id,site,rank,title,url,")
    assert [row[:7] for row in rows(desk)[1:]] == [
        [
            desk.ids()["研究/業績"],
            "研究 > 業績",
            f"{site}.test",
            f"Site {site}",
            rank,
            "研究/業績",
            f"http://{site}.test/{rank}",
        ]
        for site, rank in ("a1", "a2", "b1")
    ]


@pytest.mark.parametrize("delimiter", [",", ";"])
@pytest.mark.parametrize("title", ["=1+1", "+1", "@SUM(A1)", "x;=1+1;", 'x",=1+1', 'x;"=1+1";'])
def test_a_spreadsheet_evaluates_nothing(desk, title, delimiter):
    desk.crawl(a={"page": title})
    desk.build()
    cells = [cell for row in rows(desk, delimiter=delimiter) for cell in row]
    assert rows(desk)[1][5].replace("'", "") == title
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]
