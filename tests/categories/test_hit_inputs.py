"""What search engines, browsers and spreadsheets write, as input to `categorize`."""

import base64
import gzip
import json
from urllib.parse import quote

import pytest

A, B = "https://example.edu/people/?a=1&b=2", "https://example.com/login"
SITEMAP = f"""<?xml version="1.0" encoding="UTF-8"?><?xml-stylesheet href="a.xsl"?><!-- made by hand -->
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="http://image.example/">
<url><image:image><image:loc>https://example.edu/a.png</image:loc></image:image>
<loc>{A.replace("&", "&amp;")}</loc></url>
<url><loc>
  <![CDATA[{B}]]>
</loc><lastmod>2026-01-02</lastmod></url>
</urlset>"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xml", SITEMAP),
        ("a.xml", SITEMAP.replace("UTF-8", "UTF-16").encode("utf-16")),
        ("a.xml.gz", gzip.compress(SITEMAP.encode(), mtime=0)),
        ("a.html", f'<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><A HREF="{A}">A</A><DT><A HREF="{B}">B</A></DL>'),
        ("a.json", json.dumps({"roots": {"other": {"children": [{"url": A}, {"url": "about:blank"}, {"url": B}]}}})),
        ("a.csv", f"People,{A}\nSign in,{B}\n"),
        ("a.json", json.dumps([{"results": [{"url": A}]}, {"results": []}, {"items": [{"link": B}]}])),
        ("a.jsonl", f'{{"results": [{{"url": "{A}"}}]}}\n{{"query": "none"}}\n{{"url": "{B}"}}\n'),
    ],
    ids=range(8),
)
def test_other_kinds_of_file(webdir, write, name, content):
    result = webdir("categorize", write(name, content), "--format", "jsonl")
    assert ([json.loads(line)["url"] for line in result.stdout.splitlines()], result.stderr) == ([A, B], "")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"<sitemapindex><sitemap><loc>{B}</loc></sitemap></sitemapindex>", "an index of sitemaps"),
        ('<?xml version="1.0"?><rss><channel/></rss>', "only sitemaps are read"),
        ("<urlset><url><loc>https://example.org/?a&b</loc></url></urlset>", "not valid XML"),
        ('{"error": {"code": 429, "message": "Quota exceeded"}}', "answered with an error: Quota exceeded"),
    ],
    ids=range(4),
)
def test_a_file_that_cannot_give_hits_says_why(webdir, write, content, message):
    result = webdir("categorize", write("hits", content))
    assert result.exit_code == 1
    assert message in result.stderr and "column named" not in result.stderr


@pytest.mark.parametrize(
    "reply",
    [
        {"kind": "customsearch#search", "queries": {}, "searchInformation": {"totalResults": "0"}},
        {"query": {"original": "x"}, "type": "search"},
        {"_type": "SearchResponse", "queryContext": {"originalQuery": "x"}},
        {"query": "x", "results": None},
        [{"query": "x", "results": []}],
    ],
    ids=range(5),
)
def test_a_reply_without_hits_is_no_error(webdir, write, reply):
    result = webdir("categorize", write("hits", json.dumps(reply, indent=1)))
    assert (result.exit_code, result.stderr) == (0, "Warning: hits holds no hits\n")


def test_each_hit_keeps_the_query_of_its_reply_and_its_rank(records):
    replies = [
        {"query": {"original": "staff"}, "web": {"results": [{"url": A}, {"url": B}]}},
        {"search_parameters": {"q": "login"}, "organic_results": [{"link": B, "position": 11}]},
    ]
    found = records("categorize", "-", stdin=json.dumps(replies))
    assert [(hit["query"], hit["rank"]) for hit in found] == [("staff", 1), ("staff", 2), ("login", 11)]


@pytest.mark.parametrize(
    "href",
    [
        f"/url?q={quote(A)}&amp;sa=U",
        f"https://www.google.com/url?sa=t&amp;q=&amp;url={quote(A, safe='')}",
        f"//duckduckgo.com/l/?uddg={quote(A, safe='')}&amp;rut=1",
        f"https://www.bing.com/ck/a?p=1&amp;u=a1{base64.urlsafe_b64encode(A.encode()).decode().rstrip('=')}",
        f"https://r.search.yahoo.com/_ylt=1/RV=2/RU={quote(A, safe='')}/RK=2/RS=x",
    ],
    ids=range(5),
)
def test_a_saved_result_page_loses_its_wrappers(webdir, href):
    result = webdir("categorize", "-", "--format", "jsonl", stdin=f'<p><a href="{href}">Staff</a>')
    assert (json.loads(result.stdout)["url"], result.stderr) == (A, "")


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("Our <strong>staff</strong> &amp; <b class=hit>team</b>&#x27;s", "Our staff & team's"),
        ("<b>Staff</b>&nbsp;", "Staff"),
        ("The <strong> element, a<b and x&copy=1", "The <strong> element, a<b and x&copy=1"),
    ],
)
def test_highlighting_is_dropped_and_other_text_kept(records, given, kept):
    [hit] = records("categorize", "-", stdin=json.dumps({"url": A, "title": given, "description": given}))
    assert (hit["title"], hit["snippet"]) == (kept, kept)


@pytest.mark.parametrize(
    ("title", "codec", "name"), [("Über “uns”", "cp1252", "latin1"), ("①概要", "cp932", "Shift_JIS")]
)
def test_another_encoding_is_named_or_refused(webdir, records, write, title, codec, name):
    path = write("a.csv", f"url,title\n{B},plain\n{A},{title}\n".encode(codec))
    assert [hit["title"] for hit in records("categorize", path, "--encoding", name)] == ["plain", title]
    refused = webdir("categorize", path)
    assert (refused.exit_code, refused.stdout) == (1, "")
    assert "a.csv: line 3 is not UTF-8 text" in refused.stderr and "--encoding" in refused.stderr


@pytest.mark.parametrize("style", ["jsonl", "csv", "html", "table"])
def test_a_stray_byte_costs_only_its_row_once_the_encoding_is_named(webdir, write, style):
    rows = [b"url,title,query", f"{A},Über,".encode() + b"a\xff", b"https://c.test/,Bad \xff,b", f"{B},Last,c".encode()]
    path = write("a.csv", b"\n".join(rows))
    assert "With --encoding utf-8, such lines are skipped" in webdir("categorize", path).stderr
    result = webdir("categorize", path, "--encoding", "UTF8", "--format", style)
    assert result.exit_code == 0
    assert B in result.stdout and "c.test" not in result.stdout
    assert "line 3: not Unicode text" in result.stderr


@pytest.mark.parametrize(("given", "rank"), [("12", 12), ("12,0", 12), ("1.20E+01", 12), ("1.5", None), ("NaN", None)])
def test_a_rank_as_a_spreadsheet_writes_it(records, given, rank):
    [hit] = records("categorize", "-", stdin=f"url\trank\n{A}\t{given}\n")
    assert hit.get("rank") == rank


def test_an_unknown_encoding(webdir):
    assert "unknown encoding 'ansi'" in webdir("terms", "-", "--encoding", "ansi").stderr
