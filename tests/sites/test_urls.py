import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webdir import urls

seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)

HOST = "http://a.example"
BASE = f"{HOST}/x/y.html?q=1"


@pytest.mark.parametrize(
    ("href", "url"),
    [
        ("z", f"{HOST}/x/z"),
        ("z/", f"{HOST}/x/z/"),
        ("../../z", f"{HOST}/z"),
        ("?p=2", f"{HOST}/x/y.html?p=2"),
        ("#top", f"{BASE}#top"),
        ("//B.example:80", "http://b.example/"),
        (" z\n.html ", f"{HOST}/x/z.html"),
        ("..\\z\\w.html", f"{HOST}/z/w.html"),
        ("100%.html", f"{HOST}/x/100%.html"),
        ("https://me:word@b.example/", "https://b.example/"),
        ("mailto:office@a.example", None),
        ("javascript:void(0)", None),
        ("file:///notes.html", None),
        ("http://[broken/", None),
        ("http://b.example:99999/", None),
        pytest.param("z" * urls.MAX_URL_LENGTH, None, id="too long"),
    ],
)
def test_resolving(href, url):
    assert urls.resolve(BASE, href) == url


@pytest.mark.parametrize(
    ("encoding", "query", "sent"),
    [
        ("utf-8", "研究", "%E7%A0%94%E7%A9%B6"),
        ("utf-16-le", "研究", "%E7%A0%94%E7%A9%B6"),
        ("cp932", "研究", "%8C%A4%8B%86"),
        ("euc_jp", "研究", "%B8%A6%B5%E6"),
        ("cp1252", "é研", "%E9%26%2330740%3B"),
    ],
)
def test_a_query_goes_in_the_encoding_of_its_page_and_a_path_in_utf_8(encoding, query, sent):
    assert urls.resolve(BASE, f"/é?q={query}", encoding) == f"{HOST}/%C3%A9?q={sent}"


@pytest.mark.parametrize(
    "url",
    [
        f"{HOST}/a/",
        f"{HOST}/a/index.html",
        "https://www.a.example/a",
        f"{HOST}//a",
        f"{HOST}/%61",
        f"{HOST}/a#part",
        f"{HOST}/a?",
        f"{HOST}/a?utm_source=x&utm_medium=y&fbclid=1",
        f"{HOST}/a/?C=M;O=D",
        f"{HOST}/a/?replytocom=12",
        f"{HOST}/a?PHPSESSID=abc",
        f"{HOST}/a;jsessionid=ABC123",
        f"{HOST}/a?sid=0123456789abcdef0123456789abcdef",
    ],
)
def test_spellings_of_one_page(url):
    assert urls.page_key(url) == urls.page_key(f"{HOST}/a")


def test_pages_that_differ():
    paths = ["/", "/a", "/A", "/a.html", "/a?page_id=7", "/a?page_id=8", "/a?sid=7", "/a?s=trees", "/myindex.html"]
    paths += [":8080/", "/a;v=2", "/%8C%A4", "/%8B%86", "/a?q=%8C%A4", "/a?q=%8B%86"]
    assert len({urls.page_key(HOST + path) for path in paths}) == len(paths)


def test_a_permalink_keeps_all_but_what_follows_the_visitor():
    assert urls.permalink(f"{HOST}/a/;jsessionid=1?z=1&utm_id=2&b=%20#c") == f"{HOST}/a/?z=1&b=%20#c"


@pytest.mark.parametrize(
    ("path", "folder", "is_index"),
    [
        ("/", "/", True),
        ("/a/", "/a/", True),
        ("/a/index.htm", "/a/", True),
        ("/a/index.php?utm_source=x", "/a/", True),
        ("/a/Default.aspx", "/a/", True),
        ("/a", "/", False),
        ("/a/index-j.html", "/a/", False),
        ("/a/index.php?id=3", "/a/", False),
        ("/a/?next=/b/", "/a/", False),
    ],
)
def test_folders(path, folder, is_index):
    assert (urls.folder(HOST + path), urls.is_index(HOST + path)) == (f"a.example{folder}", is_index)


@pytest.mark.parametrize(
    ("url", "is_document", "is_file"),
    [
        (f"{HOST}/cfp.PDF?v=2#page=3", True, True),
        (f"{HOST}/photo.jpg", False, True),
        (f"{HOST}/view?file=cfp.pdf", False, False),
        (f"{HOST}/chart.js/", False, False),
    ],
)
def test_files(url, is_document, is_file):
    assert (urls.is_document(url), urls.is_file(url)) == (is_document, is_file)


pieces = ["http://", "//", "b.example", "/", "\\", "..", ":", "@", "[", "%", "%2F", "?", "#", "&", ";", "研", "\ud800"]
hrefs = st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=8).map("".join)


@seeded
@given(hrefs, st.sampled_from(["utf-8", "cp932", "cp1252"]))
def test_any_href_gives_a_settled_http_url_or_none(href, encoding):
    if url := urls.resolve(BASE, href, encoding):
        assert url.startswith(("http://", "https://")) and url.isascii() and url.isprintable()
        assert urls.resolve(BASE, url, encoding) == url
        assert urls.page_key(urls.permalink(url)) == urls.page_key(url)
        assert urls.location(url).startswith(urls.folder(url))


parameters = st.lists(st.from_regex(r"[a-c]=[0-9]", fullmatch=True), max_size=3, unique_by=lambda text: text[0])


@seeded
@given(st.from_regex(r"(/[a-c~]{1,3}){0,3}", fullmatch=True), parameters, st.data())
def test_no_mix_of_spellings_changes_the_key(path, query, data):
    host = data.draw(st.sampled_from(["https://a.example", "http://www.a.example", "HTTP://A.example:80"]))
    end = data.draw(st.sampled_from(["", "/", "/index.html", "/;jsessionid=1"]))
    mixed = data.draw(st.permutations([*query, "utm_source=x"]))
    spelled = urls.resolve(BASE, f"{host}{path.replace('~', '%7e')}{end}?{'&'.join(mixed)}#part")
    assert urls.page_key(spelled) == urls.page_key(urls.resolve(BASE, f"{HOST}{path}?{'&'.join(query)}"))


def test_a_route_names_a_page_and_any_other_fragment_a_place():
    key = urls.page_key
    assert key("http://a.test/#/team/") == key("http://a.test/index.html#/team#ann") != key("http://a.test/")
    assert key("http://a.test/#!/team?page=2") != key("http://a.test/#!/team")
    assert {key(f"http://a.test/#{fragment}") for fragment in ("", "/", "!", "!/", "team", "a/b")} == {"a.test"}
    assert urls.without_fragment("http://a.test/#/team#ann") == "http://a.test/#/team"
    assert not urls.is_index("http://a.test/#/team")


def test_a_session_id_in_the_path_is_not_published():
    url = "http://a.test/app/(X(1)S(lit3py55t21z5v55vlm25s55))/fees.aspx"
    assert urls.permalink(url) == "http://a.test/app/fees.aspx"
    assert urls.permalink("http://a.test/wiki/(album)/") == "http://a.test/wiki/(album)/"
