"""What the list of sites quotes of each site."""

import pytest

from tests.support import html, write_store
from webdir.analysis.graph import site_graph
from webdir.analysis.introduction import introduction
from webdir.store.selection import read_sites

OPENING = "River Days is the 12th meeting of people who study rivers, their banks and the birds that nest there."


@pytest.mark.parametrize(
    ("description", "text", "is_quoted"),
    [
        ("The 12th meeting on rivers and their banks", OPENING, True),
        ("A friendly meeting about rivers", OPENING, True),
        ("河川の研究者が集まる会議です。", "河川の研究者による会議を、今年も川のほとりの会場で開きます。", True),
        ("A meeting about rivers", "", True),
        ("The 11th meeting on rivers and their banks", OPENING, False),
        ("A clean, responsive theme for static sites", OPENING, False),
        ("River Days", OPENING, False),
    ],
)
def test_a_description_is_quoted_unless_the_site_does_not_bear_it_out(tmp_path, description, text, is_quoted):
    home = html("River Days", head=f'<meta name="description" content="{description}">', body=f"<p>{text}")
    [crawl] = read_sites([write_store(tmp_path / "crawl.sqlite", {"http://a.test/": {"": home}})])
    assert introduction(site_graph(crawl), "River Days") == (description if is_quoted else OPENING)
