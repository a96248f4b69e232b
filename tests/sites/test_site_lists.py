import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webdir.errors import WebdirError
from webdir.sites.lists import read_site_list
from webdir.sites.site import Site

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)

A, B = "https://a.example/conf/", "http://b.example/"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")

    def read(text, name="sites.txt", encoding="utf-8"):
        (folder / name).write_bytes(text.encode(encoding))
        return read_site_list(str(folder / name))

    return read


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"\ufeff{A}\r\n{B}\r\n",
        f"{A}\r{B}\r",
        f"# Conferences\n\n  {A}  # this year\n\t\n{B}\n#{B}old/\n",
        f"{A}\n{B}\n{A}\n",
        f"{A},\n{B};\n",
        f"{A}, {B}",
        f"{A},{B}",
        f"{A} {B}",
        f"{A}\t{B}",
        f'"{A}","{B}"',
        f"<{A}>\n'{B}'",
        f"“{A}”\n‘{B}’",
        f"- {A}\n* {B}",
        f"1. {A}\n2) {B}",
        f"\u3000{A}\xa0\n\u200b{B}",
        f"{A},,\n,,\n{B},,\n",
        "HTTPS://A.EXAMPLE:443/conf/#dates\nhttp://b.example",
    ],
)
def test_a_list_as_people_type_it(read, text):
    assert read(text) == [Site((A,), ("a.example/conf/",)), Site((B,), ("b.example/",))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_as_editors_save_it(read, encoding):
    assert [site.id for site in read("# 一覧\nhttp://a.example/研究室/\n", encoding=encoding)] == ["a.example/研究室"]


@pytest.mark.parametrize(
    ("entry", "start", "scope"),
    [
        ("a.example", "http://a.example/", "a.example/"),
        ("www.a.example/conf", "http://www.a.example/conf", "a.example/conf/"),
        ("a.example/index-j.html", "http://a.example/index-j.html", "a.example/"),
        ("a.example/conf/v2.0", "http://a.example/conf/v2.0", "a.example/conf/v2.0/"),
        ("a.example/x/view.php?id=3", "http://a.example/x/view.php?id=3", "a.example/x/"),
        ("//a.example/~lab", "http://a.example/~lab", "a.example/~lab/"),
        ("127.0.0.1:8000", "http://127.0.0.1:8000/", "127.0.0.1:8000/"),
        ("2027.a.example", "http://2027.a.example/", "2027.a.example/"),
        ("localhost:8000", "http://localhost:8000/", "localhost:8000/"),
        ("http://[::1]:8000/a/", "http://[::1]:8000/a/", "[::1]:8000/a/"),
        ("http://intranet/", "http://intranet/", "intranet/"),
        ("例え.example", "http://xn--r8jz45g.example/", "xn--r8jz45g.example/"),
    ],
)
def test_an_entry_names_a_start_url_and_its_folder(entry, start, scope):
    [site] = read_site_list(entry)
    assert (site.start[0], site.scope) == (start, (scope,))


def test_without_a_scheme_both_are_tried():
    assert read_site_list("a.example")[0].start == ("http://a.example/", "https://a.example/")


def test_urls_separated_by_commas():
    sites = read_site_list("a.example/x, a.example/x/y ,https://b.example,")
    assert [site.id for site in sites] == ["a.example/x", "a.example/x/y", "b.example"]


@pytest.mark.parametrize("separator", [", ", "; ", "\t"])
def test_hosts_on_one_line(read, separator):
    assert [site.id for site in read(f"a.example{separator}b.example")] == ["a.example", "b.example"]


def test_a_comma_within_a_url_stays(read):
    assert read("http://a.example/a,b.html?x=1,2")[0].start == ("http://a.example/a,b.html?x=1,2",)


def test_urls_in_one_folder_are_one_site():
    [site] = read_site_list("http://a.example/en.html,http://a.example/ja.html")
    assert site.start == ("http://a.example/en.html", "http://a.example/ja.html")


@pytest.mark.parametrize(
    "entry",
    [
        "ftp://a.example/",
        "file:///sites/a.html",
        "mailto:office@a.example",
        "htp://a.example",
        "http//a.example",
        "http://",
        "http://a.example:port/",
        "url",
        "2027",
        "3.5",
        "12/25",
        "a.example b.example",
        "My favourite sites",
        "http://a.example/ Conference A",
        "http://http://a.example/",
    ],
)
def test_a_wrong_entry_is_named_with_its_line(read, entry):
    with pytest.raises(WebdirError, match=r"sites\.txt, line 2") as error:
        read(f"{A}\n{entry}\n")
    assert entry in str(error.value)


def test_a_password_is_refused_and_not_repeated():
    with pytest.raises(WebdirError, match="user name or password") as error:
        read_site_list("https://editor:opensesame@a.example/")
    assert "opensesame" not in str(error.value)


@pytest.mark.parametrize(
    "source", ["absent.txt", "lists/absent.toml", "absent.xlsx", "absent", "./absent", "../lists/absent"]
)
def test_a_missing_file_is_not_taken_for_a_host(source):
    with pytest.raises(WebdirError, match="absent"):
        read_site_list(source)


def test_a_folder_named_after_a_host_is_not_taken_for_a_list(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.example").mkdir()
    assert [site.id for site in read_site_list("a.example")] == ["a.example"]


def test_a_list_in_the_home_folder(tmp_path, monkeypatch):
    """A shell may leave the tilde in `-a sites=~/sites.txt` as it is."""
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "sites.txt").write_text(B)
    assert [site.id for site in read_site_list("~/sites.txt")] == ["b.example"]


@pytest.mark.parametrize(("text", "name"), [("", "sites.txt"), ("# none yet\n", "sites.txt"), ("", "sites.toml")])
def test_an_empty_list(read, text, name):
    with pytest.raises(WebdirError, match="names no site"):
        read(text, name)


def test_every_key_of_a_toml_site(read):
    text = f"""
        format = 1
        [[site]]
        name = "Conf"
        start = ["{A}", "https://docs.a.example/"]
        scope = ["/", "docs.a.example"]
        include = '/20\\d\\d/'
        exclude = ['print', 'tmp']
        max_pages = 50
        max_depth = 0
        encoding = "Shift_JIS"
        ignore = [".ad", "//aside"]
        render = true
    """
    assert read(text, "sites.toml") == [
        Site(
            start=(A, "https://docs.a.example/"),
            scope=("a.example/", "docs.a.example/"),
            name="Conf",
            include=(r"/20\d\d/",),
            exclude=("print", "tmp"),
            max_pages=50,
            max_depth=0,
            encoding="cp932",  # what browsers mean by Shift_JIS
            ignore=(".ad", "//aside"),
            render=True,
        )
    ]


SITE = f'[[site]]\nstart = "{A}"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SITE + "max_page = 3", "site 1: unknown key 'max_page' .*max_pages"),
        (f'[[sites]]\nstart = "{A}"', "unknown key 'sites' .*'site'"),
        (f'[site]\nstart = "{A}"', r"\[\[site\]\]"),
        ('[[site]]\nname = "A"', "start is missing"),
        ("[[site]]\nstart = 3", "start must be text"),
        (SITE + '[[site]]\nstart = "ftp://b.example"', "site 2: 'ftp://b.example'"),
        (SITE + 'scope = "/other/"', "outside the scope"),
        (SITE + "max_pages = 0", "max_pages must be"),
        (SITE + "max_pages = true", "max_pages must be"),
        (SITE + "max_depth = -1", "max_depth must be"),
        (SITE + "name = 2027", "name must be"),
        (SITE + 'render = "yes"', "render must be"),
        (SITE + 'exclude = "*.php"', r"'\*\.php' is not a regular expression"),
        (SITE + 'encoding = "klingon"', "unknown encoding 'klingon'"),
        (SITE + 'encoding = "base64"', "unknown encoding 'base64'"),
        (SITE + 'ignore = "div["', "neither CSS nor XPath"),
        (SITE + 'ignore = "//div["', "neither CSS nor XPath"),
        (SITE + 'ignore = "(1 + 1)"', "selects no elements"),
        (SITE + SITE + "max_pages = 3", "site 2: an earlier site has the scope"),
        ("format = 2\n" + SITE, "format 2"),
        (SITE + "name = Conf", "not valid TOML.*line 3"),
    ],
)
def test_a_wrong_toml_file_gets_one_line(read, text, message):
    with pytest.raises(WebdirError, match=message):
        read(text, "sites.toml")


def test_a_repeated_toml_site_is_one(read):
    assert len(read(SITE + SITE, "sites.toml")) == 1


start_urls = st.from_regex(r"https?://(www\.)?[a-c]\.example(:8080)?(/[a-c~é]{1,3}){0,3}(/|/x\.html)?", fullmatch=True)
noise = st.sampled_from(["", " ", "\t", "# note", " # http://z.example/"])


@seeded
@given(st.lists(st.tuples(start_urls, noise, noise), min_size=1, max_size=5), st.sampled_from(["\n", "\r\n", "\r"]))
def test_layout_and_repeats_change_nothing(read, lines, newline):
    typed = "".join(f"{above}{newline} {url} {after}{newline}" for url, above, after in lines)
    sites = read_site_list(",".join(url for url, _, _ in lines))
    assert read("\ufeff" + typed * 2) == sites
    assert all(site.covers(url) for site in sites for url in site.start)
    assert len({site.id for site in sites}) == len(sites)


scraps = st.lists(
    st.sampled_from(["http://", "https://", "a.example", "/", "..", ":", "@", "[", "]", "%", "?", "#", ",", "\n"])
    | st.text(max_size=3),
    max_size=8,
).map("".join)


@seeded
@given(scraps)
def test_any_list_gives_usable_sites_or_one_line(read, text):
    for attempt in (read, read_site_list):
        with suppress(WebdirError):
            assert all(url.startswith("http") and site.covers(url) for site in attempt(text) for url in site.start)


keys = st.sampled_from(["name", "start", "scope", "include", "max_pages", "encoding", "ignore", "render"])
values = scraps | st.integers() | st.booleans() | st.lists(scraps | st.integers(), max_size=2)


@seeded
@given(st.dictionaries(keys, values, max_size=2))
def test_any_toml_site_is_usable_or_gets_one_line(read, table):
    lines = [f"{key} = {json.dumps(value)}" for key, value in ({"start": A} | table).items()]
    with suppress(WebdirError):
        [site] = read("\n".join(["[[site]]", *lines]), "sites.toml")
        assert all(map(site.covers, site.start))


def test_the_example_in_the_docs(read):
    page = (Path(__file__).parents[2] / "docs/sites.md").read_text(encoding="utf-8")
    sites = read(page.partition("```toml")[2].partition("```")[0], "sites.toml")
    assert [site.scope for site in sites] == [("example.org/2027/",), ("example.net/lab/", "wiki.example.net/")]
