"""What a page says, as passages."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from itemadapter import ItemAdapter

from webdir.extract.document import extract_page
from webdir.extract.passages import MAX_CONTENT_LENGTH
from webdir.page.content import MAX_TABLE_COLUMNS, Table

URL = "http://a.test/"
PROSE = f"<p>{'Some words that a visitor came to read. ' * 10}</p>"
LINKS = "".join(f'<a href="/{n}">Another page of ours</a><br>' for n in range(9))


def passages(markup):
    return extract_page(markup, URL).content.passages


def shown(text):
    return "".join(f"~{part}~" if is_struck else part for part, is_struck in text.runs())


def lines(markup):
    return [shown(line) for passage in passages(markup) for line in passage.lines()]


def tables(markup):
    return [block for passage in passages(markup) for block in passage.blocks if isinstance(block, Table)]


def test_passages_stand_under_their_headings():
    found = passages(
        """Opening<h1>Call</h1><h2>Papers</h2><p>Long</p><p><b>Format</b></p><p>PDF</p>
        <section><h2>Posters</h2><p>Short</p></section><h2><img alt="Demos"></h2>Live"""
    )
    assert [(passage.trail, passage.text) for passage in found] == [
        ((), "Opening"),
        (("Call",), ""),
        (("Call", "Papers"), "Long"),
        (("Call", "Papers", "Format"), "PDF"),
        (("Call", "Posters"), "Short"),
        (("Call", "Demos"), "Live"),
    ]


def test_a_heading_ends_with_its_box():
    found = passages("<h1>News</h1><article><h2>Prize</h2><p>We won.</p></article><p>Older posts</p>")
    assert (found[-1].trail, found[-1].text) == (("News",), "Older posts")


@pytest.mark.parametrize("bold", ["Papers due:", "3 March", "Do not be late."])
def test_a_bold_label_value_or_sentence_is_no_heading(bold):
    assert lines(f"<p><b>{bold}</b></p>") == [bold]


@pytest.mark.parametrize(
    ("markup", "fragment"),
    [
        ('<h2 id="d ä">Key dates</h2>', "d%20%C3%A4"),
        ('<h2><a name="d"></a>Key dates</h2>', "d"),
        ('<a name="d"></a> <h2>Key dates</h2>', "d"),
        ('<section id="d"><div><h2>Key dates</h2></div></section>', "d"),
        ('<div id="page">Other text<h2>Key dates</h2></div>', ":~:text=Key%20dates"),
        ('<h2 id="d">Venue</h2><h2 id="d">Key dates</h2>', ":~:text=Key%20dates"),
        ("<h2>Check-in, &amp; out ¶</h2>", ":~:text=Check%2Din%2C%20%26%20out"),
    ],
)
def test_the_link_to_a_passage(markup, fragment):
    assert passages(markup)[-1].link(URL) == f"{URL}#{fragment}"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>One\n two<br>Th<b>re</b>e</p>", ["One two", "Three"]),
        ("<pre>a = 1\n\n<b>b</b> = 2\nc</pre>", ["a = 1", "b = 2", "c"]),
        ("<p>$500<sup>1</sup> by the 4<sup>th</sup>", ["$500^1 by the 4th"]),
        ("<p><ruby>会場<rt>かいじょう</rt></ruby>", ["会場"]),
        ("<p>Due <s>1 <b>May</b></s> 9 May", ["Due ~1 May~ 9 May"]),
        ("<del><p>1 May</p><p>2 May</p></del><strike>3 May</strike>", ["~1 May~", "~2 May~", "~3 May~"]),
        ('<p><span style="TEXT-DECORATION: line-through">1 May</span>!', ["~1 May~!"]),
        ('<ul><li class="text-decoration-line-through">1 May<li class="strike-news">x</ul>', ["~1 May~", "x"]),
        ("<style>p::oops, .past b { text-decoration: red line-through }</style><p class=past><b>1</b> 2", ["~1~ 2"]),
        ("<style>@media print { p { text-decoration: line-through } }</style><p>1 May", ["1 May"]),
        ('<table><tr style="text-decoration:line-through"><td>Early<td>9</table>', ["~Early~ | ~9~"]),
        ("<p>Open <span data-nosnippet>secretly</span> daily<div data-nosnippet><h2>No</h2>No</div>", ["Open daily"]),
        ("<html data-nosnippet><p>All of it", []),
        ('<div class="sr-only" id="x" style="display:none">Skip</div><body hidden>A', ["A"]),
        ('<p>A<span style="display: none">spam</span>B<p hidden>Old', ["AB"]),
        ('<div id="answer" style="display:none">In an accordion</div>', ["In an accordion"]),
        ("<p>A<select><option>B</select><textarea>C</textarea><i class=sr-only>D</i>", ["A"]),
    ],
)
def test_lines(markup, expected):
    assert lines(markup) == expected


def test_lists():
    [passage] = passages("<ul><li>Papers<br>long<ol><li><p>May</ol></ul><dl><dt>Fee<dd>9</dl>End")
    assert [(line.text, line.role, line.depth) for line in passage.blocks] == [
        ("Papers", "item", 1),
        ("long", "text", 1),
        ("May", "item", 2),
        ("Fee", "term", 1),
        ("9", "definition", 1),
        ("End", "text", 0),
    ]


def test_structured_data():
    content = extract_page(
        """<script type="application/ld+json">{"@type": "Event"}</script><script type="application/ld+json">{</script>
        <p><time datetime="2030-05-09">Thursday</time>: <a href="TEL:+1%20555">call</a> or
        <a href="mailto:o@a.test?subject=Hi"><img src="mail.png"></a>""",
        URL,
    ).content
    [line] = content.passages[0].blocks
    assert [(mark.kind, line.text[mark.start : mark.end], mark.value) for mark in line.marks] == [
        ("time", "Thursday", "2030-05-09"),
        ("tel", "call", "+1 555"),
        ("mailto", "o@a.test", "o@a.test"),
    ]
    assert content.json_ld == [{"@type": "Event"}]


def test_a_table_keeps_its_columns():
    [table] = tables(
        """<table><caption>Fees</caption><tr><th rowspan=2><th colspan=2>Member<tr><th>Early<th>Late
        <tr><th>Full<td>&nbsp;<td>90<br>net<tr><td>Day<td data-nosnippet>5<td><img alt="free"><tr><td>Note</table>"""
    )
    assert [[cell.text for cell in row] for row in table.grid()] == [
        ["", "Member", "Member"],
        ["", "Early", "Late"],
        ["Full", "", "90\nnet"],
        ["Day", "", "free"],
        ["Note", "", ""],
    ]
    assert (table.caption.text, table.heading_rows, table.rows[2][0].is_heading) == ("Fees", 2, True)


@pytest.mark.parametrize(
    ("first_row", "count"),
    [
        ("<td><b>Kind</b><td><b>Fee 2030</b>", 1),
        ("<td><td>Until 1 May", 1),
        ("<td>Kind<td>Early<td>Late", 1),
        ("<td>Kind<td>Until 1 May<td>From 2 May", 1),
        ("<td colspan=3>Fees<tr><td>Kind<td>Early<td>Late", 2),
        ("<td>Student<td>50 EUR<td>70 EUR", 0),
        ("<th>Student<td>50", 0),
        ("<td>Student<td>free", 0),
    ],
)
def test_column_headings(first_row, count):
    [table] = tables(f"<table><tr>{first_row}<tr><td>Full<td>90</table>")
    assert table.heading_rows == count


@pytest.mark.parametrize(
    "markup",
    [
        '<table role="presentation"><tr><td>A<td>B</table>',
        "<table><tr><td>A<tr><td>B</table>",
        "<table><tr><td><img src=logo.png><td>B</table>",
        f"<table><tr><td>Menu<td>{PROSE}</table>",
        f"<table><tr><td>Top<td>Right<tr><td>Menu<td><h1>Title</h1>{PROSE}</table>",
        f'<table><tr><td class="menu">{LINKS}<td>Text</table>',
    ],
)
def test_a_layout_table_is_no_table(markup):
    assert passages(markup)
    assert tables(markup) == []


def test_a_table_inside_a_layout_table():
    [table] = tables("<table><tr><td>Menu<td><table><tr><td>Full<td>90</table></table>")
    assert [cell.text for cell in table.rows[0]] == ["Full", "90"]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<aside><h3>Dates</h3>Due 3 May</aside>", [("sidebar", ("Dates",), "Due 3 May")]),
        (
            f'<div id="sidebar"><h3>Pages</h3>{LINKS}<h3>Dates</h3>Due 3 May</div>',
            [("sidebar", ("Dates",), "Due 3 May")],
        ),
        (
            f'<div class="widget-area">{LINKS}<div class="box-title">Dates</div>Due 3 May</div>',
            [("sidebar", ("Dates",), "Due 3 May")],
        ),
        (f"<footer>{LINKS}<address>12 Quay Street</address></footer>", [("footer", (), "12 Quay Street")]),
        ('<footer><a href="//maps.test/">12 Quay Street, Cork</a></footer>', [("footer", (), "12 Quay Street, Cork")]),
        (f'<nav>{LINKS}<a href="tel:555">Call us</a></nav>', [("menu", (), "Call us")]),
        (f"<nav><button>Toggle navigation</button>{LINKS}</nav>", []),
    ],
)
def test_text_beside_the_main_text(markup, expected):
    _, *others = passages(f"<main><h1>Home</h1>{PROSE}</main>{markup}")
    assert [(passage.area, passage.trail, passage.text) for passage in others] == expected


def test_a_wrapper_named_after_its_sidebar_is_the_body():
    assert [passage.area for passage in passages(f'<div class="has-sidebar">{PROSE}</div>')] == ["body"]


@pytest.mark.parametrize(
    "markup",
    [PROSE * 300, "word " * 30_000, f"<table><tr><th>A<th>B<tr><td>{'word ' * 30_000}</table>"],
    ids=["paragraphs", "line", "cell"],
)
def test_the_limit(markup):
    content = extract_page(markup, URL).content
    assert content.is_cut
    assert 0 < sum(len(passage.text) for passage in content.passages) <= MAX_CONTENT_LENGTH


def test_spans_are_bounded():
    [table] = tables("<table><tr><td colspan=99999 rowspan=99999>A<td colspan=x>B</table>")
    assert [len(row) for row in table.grid()] == [MAX_TABLE_COLUMNS]


def test_a_deep_page_is_read():
    assert lines("<div><s>" * 250 + "Deep") == ["~Deep~"]


def test_the_item_does_not_carry_its_passages_into_feeds():
    assert "Story" not in str(ItemAdapter(extract_page("<aside>Story</aside><main>Text</main>", URL)).asdict())


TAGS = ["p", "h2", "b", "s", "ul", "li", "table", "tr", "td", "th colspan=2", "caption", "aside", "pre", "br", "time"]
TAGS += ["div class=title", "span class=strike", "a href=tel:1", "nav", "a href=x", "footer", "img alt=\x01"]
PIECES = [*(f"<{tag}>" for tag in TAGS), *(f"</{tag.split()[0]}>" for tag in TAGS), "word", " 12 ", "\n", "\x01"]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_markup_gives_lines_whose_marks_lie_within_them(pieces):
    for passage in passages("".join(pieces)):
        for line in [passage.heading, *passage.lines()]:
            assert "".join(part for part, _ in line.runs()) == line.text
            assert all(0 <= mark.start < mark.end <= len(line.text) for mark in line.marks)
        for block in passage.blocks:
            if isinstance(block, Table):
                assert 0 <= block.heading_rows < max(len(block.grid()), 1)
