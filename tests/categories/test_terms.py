import pytest

URLS = """
a.org/zorb/about-us.html
www.a.org/zorb/about-us.html
a.org/zorb/x
b.org/zorb/AboutUs
c.org/2024/05/quux
d.org/2023/01/x
"""


def test_each_server_counts_once(records):
    found = {
        (row["term"], row["kind"], row["part"]): (row["percent"], row["used"])
        for row in records("terms", "-", stdin=URLS)
    }
    assert found[("zorb", "term", "directory")] == (50, False)
    assert found[("about us", "pair", "file")] == (50, True)
    assert found[("date", "concept", "directory")] == (50, True)
    assert ("quux", "term", "file") not in found


@pytest.mark.parametrize(
    ("path", "part"), [("papers/", "directory"), ("papers/index.html", "directory"), ("papers.html", "file")]
)
def test_a_last_directory_is_a_directory(records, path, part):
    found = records("terms", "-", stdin=f"a.org/{path}\nb.org/~ann/{path}\n")
    assert [(row["term"], row["part"], row["used"]) for row in found] == [("papers", part, True)]


@pytest.mark.parametrize(
    ("options", "listed"),
    [(["--unused"], True), (["--min-percent", "51"], False), (["--unused", "--rules", "mine.toml"], False)],
)
def test_filters(records, write, options, listed):
    write("mine.toml", '[rule.mine]\nif.directory = "zor*"\nthen.bibliographic = "job"')
    assert ("zorb" in [row["term"] for row in records("terms", "-", *options, stdin=URLS)]) == listed


@pytest.mark.parametrize(("term", "servers"), [("about us", "ab"), ("zorb", "ab"), ("date", "cd")])
def test_samples(records, term, servers):
    assert "".join(row["url"][0] for row in records("terms", "-", "--show", term, stdin=URLS)) == servers


def test_no_samples(webdir):
    assert "no URL has 'zor'" in webdir("terms", "-", "--show", "zor", stdin=URLS).stderr
