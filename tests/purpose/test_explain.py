import pytest
from click.testing import CliRunner

from tests.purpose.sites import flat, page, site
from tests.support import write_store
from webdir.cli import main


@pytest.fixture(scope="module")
def explain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explain")
    translated = {
        "/p0.html": page("Hotels", '<a href="/de/p0.html">Deutsch</a>'),
        "/de/p0.html": page("Hotels", "Betten", lang="de"),
    }
    sites = {
        "http://a.test/": flat(
            "Hotels", "Venue", "Keynotes", "Fun run", extra=translated | {"/old": (301, "/p0.html")}
        ),
        "http://b.test/": site({"Lodging": "/l.html", "Venue": "/#venue", "Keynotes": "/k.html"}),
    }
    store, output = write_store(folder / "crawl.sqlite", sites), str(folder / "site")
    assert CliRunner().invoke(main, ["build", str(store), "--output", output]).exit_code == 0
    return lambda url, output=output: CliRunner().invoke(main, ["explain", url, "--output", output])


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("http://a.test/p0.html", "Accommodation  [accommodation]\n  page “Hotels”, confidence 0.9"),
        ("www.a.test/p0.html?utm_source=x#top", "  - its menu label “Hotels” matches “hotels”"),
        ("http://a.test/old", "Accommodation"),
        ("http://a.test/de/p0.html", "folded as a translation of http://a.test/p0.html"),
        ("http://b.test/#venue", "section “Venue”"),
        ("http://a.test/p3.html", "is in no folder. The review report"),
        ("http://c.test/", "belongs to none of the directory's sites"),
    ],
)
def test_explain(explain, url, expected):
    result = explain(url)
    assert result.exit_code == 0
    assert expected in result.output


def test_bad_input_gets_one_line(explain, tmp_path):
    assert explain("ftp://a.test/").output == "Error: 'ftp://a.test/' is not an http or https URL\n"
    assert "name the published folder with --output" in explain("a.test", str(tmp_path)).output
    (tmp_path / "directory.json").write_text("[]")
    assert explain("a.test", str(tmp_path)).output.endswith("is not a directory that webdir published\n")
