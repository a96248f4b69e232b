"""A store of format 2 opens whole."""

import shutil
from pathlib import Path

import pytest

from webdir.page.content import Cell, Content, Line, Mark, Passage, Table, Text
from webdir.store.database import Store

STORE = Path(__file__).with_name("store-format-2") / "crawl.sqlite"

FEES = Table(
    [[Cell(is_heading=True), Cell("Early", is_heading=True, colspan=2)], [Cell("Full"), Cell(), Cell("90")]],
    Text("In euros"),
)
PAPERS = Line("Papers: 1 May 9 May", (Mark("struck", 8, 13), Mark("time", 14, 19, "2030-05-09")), "item", 1)
HOME = Content(
    [
        Passage(Text("Tide Days"), [Line(" ".join(["We meet by the sea."] * 20))]),
        Passage(Text("Fees"), [FEES], ("Tide Days",), "fees"),
        Passage(Text("Dates"), [PAPERS], area="sidebar"),
        Passage(blocks=[Line("Call Print", (Mark("tel", 0, 4, "+1555"),))], area="footer"),
    ],
    [{"@type": "Event"}],
)


@pytest.mark.parametrize("for_writing", [False, True], ids=["read", "written"])
def test_its_pages_links_and_passages(tmp_path, for_writing):
    with Store(shutil.copy(STORE, tmp_path), create=for_writing) as store:
        [run] = store.runs("tides.example")
        fetches = store.fetches(run)
        home, private = store.pages(fetches)
        assert [store.content(fetch.page) for fetch in fetches] == [HOME, Content()]
    assert [link.text for link in home.links] == [*(f"Session {number}" for number in range(30)), "Print"]
    assert [link.text for link in home.links if link.nofollow] == ["Print"]
    assert (private.max_snippet, private.unavailable_after) == (0, "2999-01-01T00:00:00+00:00")
