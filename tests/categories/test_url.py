from urllib.parse import quote, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tldextract import TLDExtract

from webdir.categories.facts import all_facts
from webdir.categories.tokens import split_terms, squeeze
from webdir.categories.url_parts import MAX_URL_LENGTH, parse_server, parse_url
from webdir.errors import WebdirError

seeded = settings(derandomize=True, deadline=None, database=None)
public_suffixes = TLDExtract(suffix_list_urls=(), cache_dir=None)


@pytest.mark.parametrize(
    ("url", "subdomains", "domain", "suffix"),
    [
        ("https://shop.eu.example.co.uk/", ("shop", "eu"), "example", "co.uk"),
        ("WWW2.Example.COM.:8080/a", (), "example", "com"),
        ("ftp://ann:secret@ftp.example.org/", ("ftp",), "example", "org"),
        ("//example.ac.jp", (), "example", "ac.jp"),
        ("https://www.gov.uk/", (), "gov", "uk"),
        ("http://city.kobe.jp/", (), "city", "kobe.jp"),
        ("http://xn--bcher-kva.de/", (), "bücher", "de"),
        ("http://例え.jp/", (), "例え", "jp"),
        ("http://wiki.lab.test/", ("wiki",), "lab.test", ""),
        ("127.0.0.1:8000", (), "127.0.0.1", ""),
        ("http://[::1]:80/", (), "[::1]", ""),
        ("localhost:8000/a", (), "localhost", ""),
    ],
)
def test_server(url, subdomains, domain, suffix):
    assert parse_url(url).server[1:4] == (subdomains, domain, suffix)


@pytest.mark.parametrize(
    ("path", "directories", "file", "extension", "steps"),
    [
        ("", (), "", "", ()),
        ("/a//b/c.HTML#d/e", ("a", "b"), "c", "html", ("a", "b", "c")),
        ("/a/b/", ("a", "b"), "", "", ("a", "b")),
        ("/en-us/a/index-j.html", ("en-us", "a"), "index-j", "html", ("a",)),
        ("/about-e.html", (), "about-e", "html", ("about",)),
        ("/x.y.ps.gz", (), "x.y", "ps.gz", ("x.y",)),
        ("/release-1.2", (), "release-1.2", "", ("release-1.2",)),
        ("/a.jsp;jsessionid=12AB", (), "a", "jsp", ("a",)),
        ("/%C3%BCber%20uns/a%2Fb", ("über uns",), "a/b", "", ("über uns", "a/b")),
        ("/~j.doe", (), "~j.doe", "", ()),
    ],
)
def test_path(path, directories, file, extension, steps):
    url = parse_url(f"http://example.org{path}")
    assert (url.directories, url.file, url.extension, url.steps) == (directories, file, extension, steps)


@pytest.mark.parametrize(
    ("url", "owner", "kind", "depth"),
    [
        ("example.edu/~ann/", "ann", "tilde", 0),
        ("example.edu/cs/%7Eann/talks", "ann", "tilde", 1),
        ("example.social/@ann/1", "ann", "handle", 1),
        ("example.edu/users/ann/index.html", "ann", "directory", 0),
        ("github.com/ann/tool", "ann", "account", 1),
        ("github.com/topics/tools", "", "", 2),
        ("ann.github.io/", "ann", "subdomain", 0),
        ("www.ann.blogspot.co.uk/a", "ann", "subdomain", 1),
        ("example.edu/users/", "", "", 1),
    ],
)
def test_owner(url, owner, kind, depth):
    parsed = parse_url(url)
    assert (parsed.owner, parsed.owner_kind, parsed.depth) == (owner, kind, depth)


def test_query_is_decoded_and_loses_tracking():
    assert parse_url("example.org/?q=a+%C3%A9%2B&utm_source=x;n").query == (("q", "a é+"), ("n", ""))


@pytest.mark.parametrize(
    "text",
    ["", "news", "two words", "/a/b", "http://", "mailto:ann@example.org", "tel:123", "javascript:go()", "notes.txt"],
)
def test_text_that_names_no_server(text):
    with pytest.raises(WebdirError, match="not a web address"):
        parse_url(text)


def test_length_limit():
    with pytest.raises(WebdirError, match=f"limit of {MAX_URL_LENGTH}"):
        parse_url("http://example.org/" + "a" * MAX_URL_LENGTH)


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("mailing-lists", "mailing lists"),
        ("MailingLists", "mailing lists"),
        ("FAQ2go", "faq go"),
        ("ÜberUns_Straße", "uber uns strasse"),
        ("články", "clanky"),
        ("ＮＥＷＳ研究業績の一覧", "news 研究 業績 の 一覧"),
        ("ブログ", "ブログ"),
    ],
)
def test_terms(text, terms):
    assert split_terms(text) == terms.split()


@pytest.mark.parametrize(
    ("path", "concepts"),
    [
        ("18022000.html", {"date", "number"}),
        ("2024/05/", {"date", "number"}),
        ("notes-2024-05-17", {"date"}),
        ("Fall99", {"semester"}),
        ("10to12", {"range"}),
        ("2024", {"year", "number"}),
        ("CS-101", {"course"}),
        ("math2410a", {"course"}),
        ("cs2024", set()),
        ("item-1234567", {"id"}),
        ("123e4567-e89b-12d3-a456-426614174000", {"id"}),
        ("why-cats-purr", {"slug"}),
        ("qWxZrTpLm", set()),
        ("a?b=c", {"query"}),
        ("?utm_source=x", {"home"}),
    ],
)
def test_concepts(path, concepts):
    facts = all_facts(parse_url(f"example.org/{path}"))
    assert {value for field, value in facts if field.endswith("concept")} == concepts


labels = st.from_regex(r"[a-v][a-z0-9]{0,8}", fullmatch=True)
steps = st.text(st.characters(categories=["L", "N", "P", "Zs"]), min_size=1, max_size=12)


@seeded
@given(st.lists(labels, min_size=1, max_size=3), st.sampled_from(["com", "co.uk", "k12.ca.us", "a.kobe.jp", "a.ck"]))
@pytest.mark.slow
def test_suffix_agrees_with_the_library(names, suffix):
    host = ".".join([*names, suffix])
    server, expected = parse_server(host), public_suffixes(host)
    assert (server.domain, server.suffix) == (expected.domain, expected.suffix)


@seeded
@given(labels, st.lists(steps, max_size=4))
def test_encoded_directories_come_back(name, directories):
    url = f"https://{name}.org/" + "".join(f"{quote(directory, safe='')}/" for directory in directories)
    parsed = parse_url(url)
    assert (parsed.server.host, list(parsed.directories)) == (urlsplit(url).hostname, directories)


@seeded
@given(st.text(st.characters(max_codepoint=127)))
def test_ascii_shortcuts_agree_with_the_general_way(text):
    assert [*split_terms(text), "e"] == split_terms(f"{text} é")
    assert squeeze(text) + "e" == squeeze(f"{text} é")


@seeded
@given(
    st.sampled_from(["", "http://", "http://xn--", "a.org/", "a.org/?"]), st.text(st.characters(exclude_categories=[]))
)
def test_any_text_gets_an_answer_with_a_rule_behind_each_category(rulebase, start, text):
    found = rulebase.categorize(start + text, title=text)
    assert {rule.dimension: rule.category for rule in found.rules if rule.category} == {
        dimension: category for dimension, category in found.as_dict().items() if category
    }
