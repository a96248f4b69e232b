"""Reading the curation file."""

import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webdir.directory.curation import curate
from webdir.directory.curation.addresses import Pattern, address
from webdir.directory.curation.file_format import lines, read_curation
from webdir.directory.curation.rules import Curation, FolderRule, OrderRule
from webdir.directory.curation.targets import RuleTargets
from webdir.directory.ledger import Ledger
from webdir.directory.model import Entry, Folder, walk
from webdir.errors import WebdirError

CLEAN = """format = 1
[[folder]]
id = "venue"
name = "会場"
hide = true
[[page]]
url = ["a.test/x"]
cross_list = ["venue"]
"""
seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("curation") / "curation.toml"

    def read(text):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_curation(path)

    return read


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("format = 1", ""),
        CLEAN.replace("format = 1", 'Format = "1"'),
        CLEAN.replace("[[folder]]", "[[Folders]]").replace("[[page]]", "[page]"),
        CLEAN.replace('[[folder]]\nid = "venue"', "[folder.venue]"),
        CLEAN.replace("cross_list", "Cross-List").replace("url", "URLs").replace("hide", "hidden"),
        CLEAN.replace('["venue"]', '" venue "').replace("true", '"Yes"'),
    ],
)
def test_as_people_type_it(read, typed):
    assert read(typed) == read(CLEAN)
    assert read(typed).folders == (FolderRule("curation.toml, folder 1", "venue", "会場", hide=True),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2", "has format 2"),
        ("[[fodler]]", "unknown key 'fodler' (did you mean 'folder'?)"),
        ('folder = "venue"', "begin each folder with the line [[folder]]"),
        ('[[folder]]\nid = "a"\nnmae = "A"', "folder 1: unknown key 'nmae' (did you mean 'name'?)"),
        ('[[folder]]\nname = "A"', "folder 1: id is missing"),
        ('[[folder]]\nid = "a"', "says nothing of its folder"),
        ('[[folder]]\nid = "a"\nname = ""', "name must be text"),
        ('[[folder]]\nid = "a"\nhide = "maybe"', "hide must be true or false, not 'maybe'"),
        ('[[folder]]\nid = "a"\nhide = true\nHide = false', "hide is given twice"),
        ('[[page]]\nurl = "mailto:a@a.test"\nexclude = true', "url must be a web address"),
        ('[[page]]\nurl = ["a.test/", "not a url"]\nexclude = true', "'not a url'"),
        ('[[page]]\nurl = "a.test/"\nexclude = "a.test/x"', "exclude must be true or false"),
        ('[[site]]\nid = "a.test"\naccept = "01/02/2025"', "accept must be a day such as"),
        ('[[site]]\nid = "a.test"\nsphere = "club"', "sphere must be one of commercial, academic"),
        ('[[page]]\nurl = "a.test/"\nsite = "a.test"', "says nothing of its page"),
        ('[[link]]\nurl = "a.test/x"\nfolders = "faq"', "link 1: title is missing"),
        ('[[link]]\nurl = "javascript:alert(1)"\ntitle = "X"\nfolders = "faq"', "url must be a web address"),
        ('[[answer]]\nquestion = "fee"\nsite = "a.test"\nvalue = 1\nclear = true', "either a value or clear"),
        ('[[answer]]\nquestion = "fee"\nsite = "a.test"\nquote = "Free"', "either a value or clear"),
        ("[[folder]]\nid = venue", "line 2"),
        ('[[folder]]\nid =\xa0"venue"', r"id =\xa0"),
    ],
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(WebdirError) as error:
        read(text)
    assert message in str(error.value) and "curation.toml" in str(error.value)


def test_the_examples_in_the_docs_are_read(read):
    page = (Path(__file__).parents[2] / "docs/curation.md").read_text(encoding="utf-8")
    assert len(read("".join(re.findall(r"```toml\n(.*?)```", page, re.DOTALL))).folders) == 3


@pytest.mark.parametrize(
    ("typed", "moment"),
    [
        ("2025-03-01", "2025-03-01"),
        ('"2025-03-01"', "2025-03-01"),
        ("2025-03-01T09:00:00+09:00", "2025-03-01T00:00:00"),
        ('"2025-03-01T09:00:00.250+00:00"', "2025-03-01T09:00:00.250"),
    ],
)
def test_moments(read, typed, moment):
    assert read(f'[[site]]\nid = "a.test"\naccept = {typed}').sites[0].accept == moment


@pytest.mark.parametrize("typed", ["2027-03-01", '"2027-03-01"', "120", "12.5", "09:30:00"])
def test_an_answers_value_needs_no_quotes(read, typed):
    assert read(f'[[answer]]\nquestion = "q"\nsite = "a.test"\nvalue = {typed}').answers[0].value == typed.strip('"')


@pytest.mark.parametrize(
    ("pattern", "key", "matches"),
    [
        ("a.test/news/*", "a.test/news", True),
        ("a.test/news/*", "a.test/news/2024/x", True),
        ("a.test/news/*", "a.test/newsletter", False),
        ("a.test/?tag=*", "a.test?tag=x", True),
        ("a.test/p?id=*", "a.test/pxid=1", False),
        ("*.a.test/*", "2024.a.test/x", True),
        ("*.pdf", "a.test/x.pdf", True),
        ("/login", "a.test/conf/login", True),
        ("*求人*", "a.test/求人情報", True),
        ("a.test/%E6%B1%82*", "a.test/求人", True),
        ("a.test:8080/[x]*", "a.test:8080/[x]y", True),
        ("例え.test/*", "xn--r8jz45g.test/x", True),
    ],
)
def test_patterns(pattern, key, matches):
    found = address(pattern)
    assert (found.matches(key) and key.startswith(found.prefix)) == matches


@seeded
@given(st.text())
def test_any_address_is_read_or_refused(text):
    found = address(text)
    assert found is None or isinstance(found, Pattern) or found.startswith(("http://", "https://"))


@seeded
@given(st.text(), st.lists(st.text(), max_size=3), st.booleans())
def test_lines_to_paste_keep_any_text(text, texts, flag):
    pasted = CLEAN + lines("site", id=text, name=texts, accept=flag)
    assert tomllib.loads(pasted)["site"] == [{"id": text, "name": texts, "accept": flag}]


KEYS = ["id", "name", "url", "pin", "merge", "parent", "hide", "exclude", "folders", "accept", "description", "x"]
WORDS = st.text(max_size=8) | st.sampled_from(["a.test/*", "venue", "2025-01-01", "0001-01-01T00:00+09:00", "yes"])
VALUES = WORDS | st.booleans() | st.integers(-9, 9) | st.lists(WORDS | st.lists(WORDS, max_size=1), max_size=2)
TABLES = st.tuples(
    st.sampled_from(["folder", "page", "order", "site"]), st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=3)
)


@seeded
@given(st.lists(TABLES, max_size=2))
def test_any_file_is_read_whole_or_refused_in_one_line(read, tables):
    try:
        curation = read("".join(lines(kind, **table) for kind, table in tables))
    except WebdirError as error:
        assert "curation.toml" in str(error) and "\n" not in str(error)
    else:
        assert len(curation.folders + curation.orders + curation.pages + curation.sites) == len(tables)


IDS = st.sampled_from("abcdefxy")
FOLDER_RULES = st.builds(
    FolderRule,
    st.just("rule"),
    IDS,
    name=st.sampled_from(["", "N"]),
    parent=st.none() | st.just("") | IDS,
    merge=st.lists(IDS, max_size=2).map(tuple),
)


@seeded
@given(st.lists(FOLDER_RULES, max_size=6), st.lists(IDS, max_size=4))
def test_no_renames_merges_and_moves_lose_or_repeat_a_page(rules, order):
    def folder(id_, *children):
        return Folder(id_.upper(), id_, [Entry(f"http://a.test/{id_}", "a.test", id_)], list(children))

    draft = [folder("a", folder("b", folder("c")), folder("d")), folder("e", folder("f"))]
    outcome = curate(draft, Curation(tuple(rules), (OrderRule("rule", tuple(order)),)), RuleTargets([]), Ledger())
    folders = [folder for folder, _ in walk(outcome.folders)]
    assert sorted(entry.title for folder in folders for entry in folder.entries) == list("abcdef")
    assert len({folder.id for folder in folders} - outcome.merged.keys()) == len(folders)
