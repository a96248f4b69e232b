"""From HTML to a Page."""

import pytest

from webdir.extract.document import MAX_TEXT_LENGTH, extract_page

HOST = "http://a.example"
URL = f"{HOST}/x/page.html"
PROSE = f"<p>{'Some words that a visitor came to read. ' * 10}</p>"


def page(markup, **options):
    return extract_page(markup, URL, **options)


def a(text):
    return f'<a href="/{text}">{text}</a>'


def test_what_a_page_says_of_itself():
    found = page(
        f"""<html lang="en_GB"><head><title> Venue &amp;\n Travel </title>
        <meta name="Description" content="How to get there"><link rel="canonical" href="../venue">
        <link rel="alternate" hreflang="ja" href="/ja/"><link rel="alternate" href="/feed">
        <style>p {{}}</style><script>menu()</script></head><body>
        <nav><h2>Sections</h2>{a("Home")} {a("Program")}</nav>
        <div class="breadcrumb">{a("Home")} &gt; {a("Attend")} &gt; Venue</div>
        <h1>Venue</h1><p>By <b>tram</b>.<!-- or bus --></p><h2><img alt="Map"></h2>
        <table><tr><td>Hall</td><td>A</td></tr></table><footer>© 2027 {a("Legal")}</footer>"""
    )
    assert (found.title, found.description, found.language) == ("Venue & Travel", "How to get there", "en-gb")
    assert (found.canonical, found.translations) == (f"{HOST}/venue", {"ja": f"{HOST}/ja/"})
    assert (found.headings, found.breadcrumbs) == (["Venue", "Map"], ["Home", "Attend", "Venue"])
    assert found.text == "Venue\nBy tram.\nHall A"


@pytest.mark.parametrize(
    ("markup", "field", "value"),
    [
        ("<svg><title>Icon</title></svg><p>Text", "title", ""),
        ("<title>A\x1b[2JB</title>", "title", "A[2JB"),
        ('<meta property="og:description" content="Shared">', "description", "Shared"),
        ('<html lang="en"><p>研究室のページへようこそ', "language", "ja"),
        ("<p>Banner</p><main>Story</main>", "text", "Story"),
        ('<?xml version="1.0" encoding="Shift_JIS"?><html><p>研究', "text", "研究"),
        ('<meta name="ROBOTS" content="NOINDEX,follow">', "noindex", True),
        ('<meta name="robots" content="noindex,follow">', "nofollow", False),
        ('<meta name="robots" content="none">', "nofollow", True),
        ('<meta name="robots" content="index, max-image-preview:none">', "noindex", False),
        ('<meta name="robots" content="index, max-image-preview: none">', "noindex", False),
        ('<meta name="otherbot" content="noindex">', "noindex", False),
        ('<meta name="robots" content="noindex;nofollow">', "noindex", True),
        ('<meta name="robots" content="noindex;nofollow">', "nofollow", True),
        ('<meta name="robots" content="NoSnippet, max-snippet:50">', "max_snippet", 0),
        ('<meta name="robots" content="max-snippet: 50"><meta name="webdir" content="index">', "max_snippet", 50),
        ('<meta name="robots" content="max-snippet:-1">', "max_snippet", None),
        ('<meta name="robots" content="unavailable_after: 2020-09-21">', "noindex", True),
        ('<meta name="robots" content="unavailable_after: 2999-09-21">', "noindex", False),
        ('<meta name="robots" content="unavailable_after: soon, nofollow">', "noindex", False),
        ('<iframe src="x" srcdoc="<title>T</title><p>Inner &amp;amp; more">Old</iframe>', "text", "Inner & more"),
        ('<iframe srcdoc="<meta name=robots content=noindex>"></iframe>', "noindex", False),
        ('<form><input type="password"></form>', "has_login", True),
        ("<form><textarea></textarea></form>", "has_form", True),
        ('<form><input type="Email"></form>', "has_form", True),
        ('<form><input type="search"></form><footer><input type="email"></footer>', "has_form", False),
        ("", "links", []),
        ("<!-- nothing -->", "text", ""),
    ],
)
def test_fields(markup, field, value):
    assert getattr(page(markup), field) == value


def test_the_main_text_is_bounded_and_the_links_after_it_are_not():
    found = page(PROSE * 100 + a("Last"))
    assert MAX_TEXT_LENGTH / 2 < len(found.text) <= MAX_TEXT_LENGTH
    assert found.links[0].text == "Last"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<a href=y> Call\n for <b>Pap</b>ers </a>", "Call for Papers"),
        ("<a href=y>Call<br>for Papers</a>", "Call for Papers"),
        ('<a href=y title="T" aria-label="L"><img alt="A">Text</a>', "Text"),
        ('<a href=y title="T" aria-label="L"><img alt="A"></a>', "A"),
        ('<a href=y title="T" aria-label="L"><img alt=""></a>', "L"),
        ('<a href=y title="T">&nbsp;</a>', "T"),
        ('<map><area href=y alt="Access"></map>', "Access"),
        ('<a href=y>Venue <span class="sr-only">(current)</span></a>', "Venue"),
        ("<a href=y><svg><title>Search</title></svg></a>", "Search"),
        ("<a href=y><svg><title>Se\x01arch</title></svg></a>", "Search"),
        ("<a href=y><h3>Venue</h3><p>All about the hall.</p></a>", "Venue"),
        ("<a href=y><img src=i.png></a>", ""),
    ],
)
def test_the_text_of_a_link(markup, text):
    assert [link.text for link in page(markup).links] == [text]


def test_every_text_of_a_url_is_kept():
    assert [link.text for link in page("<a href=y>One</a> <a href=y>Two</a>").links] == ["One", "Two"]


@pytest.mark.parametrize(
    ("markup", "links"),
    [
        ("<a href=y>.</a><a href=y/>.</a>", ["page /x/y", "page /x/y/"]),
        ('<a href="cfp.pdf">.</a>', ["document /x/cfp.pdf"]),
        ('<a href="//b.example/">.</a>', ["external http://b.example/"]),
        ('<a href="#v">.</a><a href="page.html#v">.</a>', ["section /x/page.html#v"] * 2),
        ('<a href="y#v">.</a>', ["page /x/y#v"]),
        ("<frameset><frame src=m.html><frame src=t.html></frameset>", ["frame /x/m.html", "frame /x/t.html"]),
        ('<iframe src="m.html"></iframe><a href=y>.</a>', ["frame /x/m.html", "page /x/y"]),
        ('<map><area href="y"></map>', ["page /x/y"]),
        ('<meta http-equiv="Refresh" content="0;URL=\'y\'">', ["refresh /x/y"]),
        ('<meta http-equiv="refresh" content="3, y">', ["refresh /x/y"]),
        ('<meta http-equiv="refresh" content="60; url=y">', ["page /x/y"]),
        ('<meta http-equiv="refresh" content="300">', []),
        ("<meta http-equiv=refresh content=\"0;URL='/main/';\">", ["refresh /main/"]),
        ('<meta http-equiv=refresh content=".5; url=/main/">', ["refresh /main/"]),
        ("<meta http-equiv=refresh content='1.9.9 URL = \"y\" junk'>", ["refresh /x/y"]),
        ('<meta http-equiv=refresh content="0; url=\'y">', ["refresh /x/y"]),
        ('<meta http-equiv=refresh content="0; urls.html">', ["refresh /x/urls.html"]),
        ('<meta http-equiv=refresh content="0; url=">', []),
        ('<meta http-equiv=refresh content="5;">', []),
        ('<meta http-equiv=refresh content="-1; url=y">', []),
        ('<iframe src="unused" srcdoc="<a href=y>.</a>"></iframe>', ["page /x/y"]),
        ('<select><option value="/a">A<option value="b.php?n=1">B</select>', ["page /a", "page /x/b.php?n=1"]),
        ('<select><option value="Asia/Tokyo">A<option value="1.5">B<option value="">C<option>D</select>', []),
        ('<select onChange="location = this.value"><option value=0>Go<option value=y>Y</select>', ["page /x/y"]),
        ("<select onchange=\"location = '?lang=' + this.value\"><option value=de>Deutsch</select>", []),
        ("<button onClick=\"window.location.href = 'y'\">.</button>", ["page /x/y"]),
        ("<table><tr onclick='location.assign(\"y\")'><td><a href=z>.</a></table>", ["page /x/y", "page /x/z"]),
        ("<a href=# onclick=\"window.open('y', 'w', 'width=1'); return false\">.</a>", ["page /x/y"]),
        ("<a href=\"javascript:openWin('map.html')\">.</a>", ["page /x/map.html"]),
        ("<a href=\"javascript:;\" onclick=\"MM_goToURL('parent','y.htm')\">.</a>", ["page /x/y.htm"]),
        ("<a href=y onclick=\"location = 'z'\">.</a>", ["page /x/y"]),
        ("<b onclick=\"location = '/item/' + id\">.</b><b onclick=\"track('/pdf/click')\">.</b>", []),
        ("<b onclick=\"if (confirm('Sure?')) location = '/delete'\">.</b>", []),
        ('<base href="../z/"><a href=y>.</a>', ["page /z/y"]),
        pytest.param(f'<a href=y>.</a>{PROSE * 20}<base href="/z/"><base href="/w/">', ["page /z/y"], id="late base"),
        ('<base target="main"><base href="http://[bad"><a href=y>.</a>', ["page /x/y"]),
        ('<base href="/z/i.php?to=/w/"><a href=y>.</a><a href="?p=2">.</a>', ["page /z/y", "page /z/i.php?p=2"]),
        ('<base href="/z/#/w/"><a href=y>.</a>', ["page /z/y"]),
        ("<html><body>Head</body></HTML ><a href=y>.</a></html><a href=z>.</a>", ["page /x/y", "page /x/z"]),
        ('<a href="http://[bad">.</a><a href="http://b.example:x/">.</a><a href=y>.</a>', ["page /x/y"]),
        ('<a href="mailto:o@a.example">.</a><a href="javascript:go()">.</a><a href="#">.</a><a name=n>.</a>', []),
        ('<a href="y?a=1&amp;b=2&copy=3">.</a>', ["page /x/y?a=1&b=2&copy=3"]),
        ("<!-- <a href=y>.</a> --><script>'<a href=y>'</script><template><a href=y>.</a></template>", []),
        ("<p>A\0B</p><a href=y>.</a>", ["page /x/y"]),
        pytest.param("<font>" * 400 + "<a href=y>.</a>", ["page /x/y"], id="tags left open"),
    ],
)
def test_the_links_that_a_browser_shows(markup, links):
    assert [f"{link.kind} {link.url.removeprefix(HOST)}" for link in page(markup).links] == links


def test_a_jump_menu_is_a_menu():
    [link] = page(f'<nav><select><option value="/venue">Venue</select></nav>{PROSE}').links
    assert (link.text, link.region) == ("Venue", "menu")


def test_links_marked_nofollow():
    links = page('<a href=y rel="noopener NoFollow">.</a><a href=y rel=next>.</a><a href=y>.</a>').links
    assert [link.nofollow for link in links] == [True, False, False]


@pytest.mark.parametrize(
    "written", ["2999-06-25T23:00:00Z", "25 Jun 2999 15:00:00 PST", "Tuesday, 25-Jun-2999 23:00:00 GMT"]
)
def test_the_forms_of_unavailable_after(written):
    found = page(f'<meta name="robots" content="unavailable_after: {written}, nofollow">')
    assert (found.unavailable_after, found.nofollow) == ("2999-06-25T23:00:00+00:00", True)


@pytest.mark.parametrize("tag", ['script src="/s.js"', "script ", "style", "title", "textarea", 'iframe title="t"'])
def test_xhtml_may_close_any_element_at_once(tag):
    one, other = (page(f"<html><head><{tag}/></head><body><p>{word}</p></body></html>") for word in ("One", "Two"))
    assert (one.text, other.text) == ("One", "Two")
    assert one.content_hash != other.content_hash


def test_a_query_on_a_shift_jis_page():
    assert page('<a href="/s?q=研究">.</a>', encoding="cp932").links[0].url == f"{HOST}/s?q=%8C%A4%8B%86"


@pytest.mark.parametrize(
    ("markup", "region"),
    [
        ("<nav>{}</nav>", "menu"),
        ('<div role="navigation">{}</div>', "menu"),
        ('<ul id="globalNavi"><li>{}</ul>', "menu"),
        ('<table><tr><td class="sidebar">{}</table>', "menu"),
        ("<footer>© 2027, all rights reserved. {}</footer>", "footer"),
        ('<div id="footer"><nav>{}</nav></div>', "footer"),
        ('<nav aria-label="Breadcrumb">{}</nav>', "breadcrumb"),
        ("<p>See {}.</p>", "body"),
        ('<body class="has-navbar">{}', "body"),
        pytest.param(f'<div class="with-sidebar">{PROSE * 3}{{}}</div>', "body", id="wrapper"),
    ],
)
def test_the_region_of_a_link(markup, region):
    assert page(markup.format(a("Venue")) + PROSE).links[0].region == region


@pytest.mark.parametrize(
    ("markup", "menu"),
    [
        (f"<nav><ul><li>{a('Attend')}<ul><li>{a('Fees')}<li>{{}}</ul></ul></nav>", ("Attend",)),
        ("<nav><ul><li>Attend<ul><li><span>Travel</span><ul><li>{}</ul></ul></ul></nav>", ("Attend", "Travel")),
        ('<nav><div class="dropdown"><button>Attend</button><div>{}</div></div></nav>', ("Attend",)),
        ('<nav><ul><li><a href="#">Attend</a><div class="dropdown-menu">{}</div></ul></nav>', ("Attend",)),
        ("<nav><details><summary>Attend</summary>{}</details></nav>", ("Attend",)),
        (f"<nav><h3>Authors</h3>{a('Call')}<h3>Attend</h3>{a('Fees')}{{}}</nav>", ("Attend",)),
        ("<footer><div><h4>Attend</h4><ul><li>{}</ul></div></footer>", ("Attend",)),
        (f"<ul><li>{a('Attend')}<ul><li>{{}}</ul></ul>", ("Attend",)),
        (f"<nav><ul><li>{a('Authors')}<ul><li>{a('Call')}</ul><li>{{}}</ul></nav>", ()),
        (f"<nav>{a('Home')}<ul><li>{{}}</ul></nav>", ()),
    ],
)
def test_the_menu_labels_above_a_link(markup, menu):
    assert page(markup.format(a("Venue")) + PROSE).links[-1].menu == menu


@pytest.mark.parametrize("selector", [".clock", "//div[@class='clock']"])
def test_ignored_parts_give_no_text_no_link_and_no_difference(selector):
    one, other = (page(f'<div class="clock">{a(time)}</div>Story', ignore=[selector]) for time in ("1201", "1202"))
    assert (one.text, one.links) == ("Story", [])
    assert one.content_hash == other.content_hash != page("Another story").content_hash
