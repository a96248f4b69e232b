"""Site lists with names: tables and bookmarks. And the keys of a TOML list that concern the network."""

import json

import pytest
import trustme

from webdir.errors import WebdirError
from webdir.sites.lists import read_site_list
from webdir.sites.toml_list import toml_text

A, B = "https://a.example/conf/", "http://b.example/"
NAMED = [(A, "Conf A, Tokyo"), (B, "森研究室")]
ROWS = f'{A},"Conf A, Tokyo"\n{B},森研究室\n'
BOOKMARKS = f"""<!DOCTYPE NETSCAPE-Bookmark-file-1>
<TITLE>Bookmarks</TITLE><H1>Bookmarks</H1>
<DL><p>
  <DT><A HREF="place:sort=8">Most visited</A>
  <DT><H3>Work</H3>
  <DL><p>
    <DT><A HREF="{A}#dates" ADD_DATE="1" ICON="data:image/png;base64,AAAA">Conf A&#44; Tokyo</A>
    <DD>A note
    <DT><A HREF="javascript:go()">Script</A>
  </DL><p>
  <DT><A HREF="{B}">森研究室</A>
</DL><p>
"""
CHROME = {"roots": {"bar": {"children": [{"url": url, "name": name} for url, name in NAMED]}}}
FIREFOX = {"root": "placesRoot", "children": [{"children": [{"uri": url, "title": name} for url, name in NAMED]}]}
SITE = f'[[site]]\nstart = "{A}"\n'


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_site_list(str(tmp_path / name))

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "URL,Name\n" + ROWS),
        ("a.txt", "URL,Name\n" + ROWS),
        ("a.csv", ROWS),
        ("a.txt", ROWS),
        ("a.CSV", ("url,name\n" + ROWS).replace("\n", "\r\n").encode("utf-16")),
        ("a.csv", f"sep=;\nOur sites;;\n\nNr;Site name;Website\n1;Conf A, Tokyo;{A}\n;;\n2;森研究室;{B}\n"),
        ("a.csv", f'Department,Address,Home page\n"Conf A, Tokyo",1 High St,{A}\n森研究室,,{B}\n'),
        ("a.csv", f"{A};Conf A, Tokyo\n{B};森研究室\n"),
        ("a.csv", f'1,"Conf A, Tokyo",{A}\n2,森研究室,{B}\n'),
        ("a.csv", f"```csv\n# Conferences\n{ROWS}#http://old.example/,Old\n```\n"),
        ("a.tsv", f'Name\tURL\n"Conf\xa0A,\nTokyo"\t{A}\n森研究室\0\t{B}\n'),
        ("a.txt", f"{A}\tConf A, Tokyo\n{B}\t森研究室\n"),
        ("a.html", BOOKMARKS),
        ("Bookmarks", json.dumps(CHROME)),
        ("a.json", json.dumps(FIREFOX)),
    ],
    ids=range(15),
)
def test_names_as_people_keep_them(read, name, content):
    assert [(*site.start, site.name) for site in read(name, content)] == NAMED


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", f"URL\n{A}\n{B}\n", ["", ""]),
        ("a.csv", f"{A},{B}\n", ["", ""]),
        ("a.csv", f"{A}\n{B},B\n", ["", "B"]),
        ("a.csv", f"Node.js,{A}\nB,{B}\n", ["Node.js", "B"]),
        ("a.txt", "a.example/conf,A\nb.example,B\n", ["A", "B"]),
        ("a.csv", f"Country,URL\nJapan,{A}\nPeru,{B}\n", ["", ""]),
        ("a.csv", f"{A}one.html,One\n{A}two.html,Two\n{B},B\n{B},B\n", ["", "B"]),
    ],
    ids=range(7),
)
def test_what_counts_as_a_name(read, name, content, expected):
    sites = read(name, content)
    assert [site.id for site in sites] == ["a.example/conf", "b.example"]
    assert [site.name for site in sites] == expected


def test_a_long_bookmarks_file_is_read_whole(read):
    items = "".join(f'<DT><A HREF="http://s{number}.example/">S</A>\n' for number in range(1500))
    assert len(read("a.html", f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>{items}</DL>")) == 1500


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", f"URL,Name\n{A},A\n,B\n", "line 3: this row has no URL"),
        ("a.csv", f"URL,Name\n{A},Conf A, Tokyo\n", "line 2: more cells"),
        ("a.csv", f'URL,Name\n{A},"open\n{B},B\n', "line 2: not valid CSV"),
        ("a.csv", f"URL,Name\nhtp://a.example,A\n{B},B\n", "line 2: 'htp://a.example' is not"),
        ("a.csv", f"htp://a.example,A\n{B},B\n", "line 1: expected a URL and a name"),
        ("a.csv", f"Where,Who\n{A},A\n", "line 1: .*a header must say url and name"),
        ("a.txt", f"{A}\tA\n{A}x/\t{B}\n", "line 2: expected a URL and a name"),
        ("a.csv", "URL,Name\n", "names no site"),
        ("a.csv", f"URL,Name\n{A},Université\n".encode("cp1252"), "save it as UTF-8"),
        ("a.csv", f"URL,Name\n{A},森研究室\n".encode("cp932"), "save it as UTF-8"),
        ("a.xlsx", b"PK\x03\x04", "save it as CSV"),
        ("a.html", f'<!doctype html><a href="{A}">A</a>', "`webdir sites` drafts one"),
        ("a.json", '{"sites": []}', "not a browser's bookmarks"),
        ("a.txt", "2001:db8::1/lab/\n", r"in brackets, as \[2001:db8::1\]"),
        ("a.txt", "*.a.example\n", "only a scope may have"),
        ("a.toml", SITE + 'scope = "a.*.example"', "star only before a domain"),
        ("a.toml", SITE + 'scope = "*.example"', "star only before a domain"),
        ("a.toml", SITE + 'scope = "*.b.example"', "outside the scope"),
        ("a.toml", SITE + 'language = "Japanese"', "one tag such as ja"),
        ("a.toml", SITE + 'language = "ja\\r\\nX: y"', "one tag such as ja"),
        ("a.toml", SITE + 'verify = "no"', "verify must be true or false"),
        ("a.toml", SITE + 'ca_file = "absent.pem"', "site 1: cannot read the ca_file .*absent.pem"),
        ("a.toml", SITE + 'ca_file = "a.toml"', "no certificate in PEM or DER"),
    ],
    ids=range(23),
)
def test_a_wrong_list_gets_its_cause(read, name, content, message):
    with pytest.raises(WebdirError, match=message):
        read(name, content)


def test_a_missing_bookmarks_file_is_not_taken_for_a_host():
    with pytest.raises(WebdirError, match=r"cannot read absent\.html"):
        read_site_list("absent.html")


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_ipv6_hosts(read, name):
    sites = read(name, "[2001:DB8:0::1]/lab/,Lab\nhttp://[::1]:8000/,Here\n")
    assert [(site.id, site.name) for site in sites] == [("[2001:db8::1]/lab", "Lab"), ("[::1]:8000", "Here")]


def test_a_wildcard_scope_is_never_the_id(read):
    [site] = read("a.toml", SITE + 'scope = "*.A.example"')
    assert (site.id, site.scope) == ("a.example/conf", ("a.example/conf/", "*.a.example/"))
    assert site.has_given_scope and site.covers("http://docs.a.example/x")
    assert not read("a.toml", SITE)[0].has_given_scope


def test_the_keys_for_the_network(read, tmp_path):
    trustme.CA().cert_pem.write_to_path(tmp_path / "ca.pem")
    text = f'{SITE}language = "pt_BR"\nca_file = "ca.pem"\n[[site]]\nstart = "{B}"\nverify = false'
    assert [(site.language, site.ca_file, site.verify) for site in read("a.toml", text)] == [
        ("pt-BR", str(tmp_path / "ca.pem"), True),
        ("", "", False),
    ]
    with pytest.raises(WebdirError, match="remove one of them"):
        read("a.toml", f'{SITE}ca_file = "ca.pem"\nverify = false')


def test_a_printed_list_reads_back_under_any_name(read):
    text = f"{SITE}name = 'A \"B\"'\nscope = '/'\nmax_depth = 0\nverify = false\nexclude = ['\\?a', 'b']\n"
    sites = read("a.toml", text + '[[site]]\nstart = "b.example"')
    assert read("b.txt", toml_text(sites)) == sites
