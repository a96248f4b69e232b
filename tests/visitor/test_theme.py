"""Title, language and the user's own templates."""

import re
import tomllib
from importlib.resources import files

import pytest

from tests.support import html
from tests.visitor.directories import small
from tests.visitor.reading import publish, read, texts
from webdir.categories.dimensions import CATEGORIES
from webdir.directory.model import Directory, Folder
from webdir.errors import WebdirError
from webdir.options import Options
from webdir.publish.html import check_theme
from webdir.publish.html.theme import language_of

EXTENDS_BASE = '{% extends "webdir/base.html" %}'


def theme(tmp_path, contents):
    for name, content in contents.items():
        file = tmp_path / "theme" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / "theme"


@pytest.mark.parametrize(
    ("names", "language"),
    [
        (["News", "People", "研究"], "en"),
        (["お知らせ", "研究", "Links"], "ja"),
        (["新闻", "研究", "成员"], "en"),
        ([], "en"),
    ],
)
def test_the_default_language_is_that_of_the_folders(names, language):
    assert language_of(Directory("purpose", [], [Folder(name) for name in names])) == language


def test_both_languages_have_every_text_and_category():
    english, japanese = (
        tomllib.loads((files("webdir.templates") / "strings" / f"{tag}.toml").read_text(encoding="utf-8"))
        for tag in ("en", "ja")
    )
    assert set(japanese) == {key for key in english if not key.endswith("_one")}
    assert {f"category_{name}" for names in CATEGORIES.values() for name in names} <= set(english)
    assert all(set(re.findall("{.*?}", japanese[key])) == set(re.findall("{.*?}", english[key])) for key in japanese)


@pytest.mark.parametrize("language", ["ja", "ja-JP", "JA"])
def test_title_and_language(tmp_path, language):
    page = read(publish(small(), tmp_path, title="R&D <一覧>", language=language) / "folders/dates.html")
    assert page.attrib["lang"] == language
    assert texts(page, "title, .masthead nav a")[:3] == ["Important Dates – R&D <一覧>", "フォルダ", "比較"]
    assert texts(page, "summary") == ["他言語版1件"]
    assert texts(page, ".folded .badge") == ["他言語版 · 日本語"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_overrides_extend_the_shipped_templates_and_add_assets_and_languages(tmp_path, encoding):
    base = '{% extends "webdir/base.html" %}\r\n{% block footer %}{% include "_imprint.html" %}{% endblock %}'
    overrides = {
        "base.html": base.encode(encoding),
        "_imprint.html": "<p>Bücherei</p>".encode(encoding),
        "strings/de.toml": 'folders = "Ordner"\r\nn_translations = "Übersetzungen: {n}"'.encode(encoding),
        "assets/custom.css": ":root { --accent: green }",
        "assets/fonts/own.woff2": b"\0\xff",
    }
    site = publish(small(), tmp_path / "site", templates=theme(tmp_path, overrides), language="de")
    page = read(site / "folders/dates.html")
    assert page.attrib["lang"] == "de"
    assert texts(page, "footer") == ["Bücherei"]
    assert texts(page, ".masthead nav a")[:2] == ["Ordner", "Compare"]
    assert texts(page, "summary") == ["Übersetzungen: 1"]
    assert page.css("[rel=stylesheet]::attr(href)").getall() == ["../assets/site.css", "../assets/custom.css"]
    assert (site / "assets/fonts/own.woff2").read_bytes() == b"\0\xff"


def test_a_user_may_add_blocks_of_their_own_and_replace_single_macros(tmp_path):
    overrides = {
        "base.html": EXTENDS_BASE + "{% block footer %}{% block credit %}{% endblock %}{% endblock %}",
        "folder.html": '{% extends "webdir/folder.html" %}{% block credit %}Ours{% endblock %}',
        "rows.html": "{% macro site_name(site) %}<li>{{ site.name|upper }}</li>{% endmacro %}",
    }
    page = read(publish(small(), tmp_path / "site", templates=theme(tmp_path, overrides)) / "folders/dates.html")
    assert texts(page, ".absent li, footer") == ["DELTA", "GAMMA", "Ours"]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ({"home.html": "\n{% if %}"}, r"home\.html, line 2: TemplateSyntaxError"),
        ({"entries.html": "{{ folder.nmae }}"}, r"entries\.html, line 1: UndefinedError.*nmae"),
        ({"site.html": "{{ 1 / 0 }}"}, r"site\.html, line 1: ZeroDivisionError"),
        ({"redirect.html": '{% include "_gone.html" %}'}, r"redirect\.html, line 1: TemplateNotFound.*_gone"),
        ({"base.html": '{% extends "base.html" %}'}, r"base\.html, line 1: RecursionError"),
        ({"rows.html": ""}, r"rows\.html.*site_name"),
        ({"rows.html": "{% macro site_nmae(site) %}{% endmacro %}"}, "did you mean 'site_name'"),
        (
            {"base.html": "{% block footer %}Ours{% endblock %}"},
            r'base\.html has no block.*extends "webdir/base\.html"',
        ),
        ({"base.html": "{% block content %}{% endblock %}"}, r"base\.html does not make a whole page"),
        ({"home.html": "{% block content %}Ours{% endblock %}"}, r"home\.html does not make a whole page.*extends"),
        ({"base.html": f"{EXTENDS_BASE}\n{{% block foter %}}{{% endblock %}}"}, "line 2.*did you mean 'footer'"),
        ({"base.html": EXTENDS_BASE + "{% block introduction %}{% endblock %}"}, "no block 'introduction'"),
        ({"answers.html": "{{ qestions[0] }}"}, r"answers\.html, line 1: UndefinedError"),
        ({"answer_rows.html": "{% macro row(site, cells) %}{% endmacro %}"}, "macro 'row' takes not more than 2"),
        (
            {"changes.html": EXTENDS_BASE + "{% block content %}{{ rows[0].date }}{% endblock %}"},
            "changes.html, line 1",
        ),
        (
            {"change_rows.html": "{% macro update(one, site, changes, root) %}{{ one.day }}{% endmacro %}"},
            "line 1.*day",
        ),
        ({"sitemap.xml": "{{ nothing }}"}, r"sitemap\.xml, line 1"),
        ({"hmoe.html": ""}, "did you mean 'home.html'"),
        ({"custom.css": ""}, "move it into .*assets"),
        ({"home.html": "あいう".encode("shift_jis")}, "save it as UTF-8"),
        ({"strings/ja.toml": 'foldres = "x"'}, "did you mean 'folders'"),
        ({"strings/en.toml": "folders = 3"}, "folders must be text"),
        ({"strings/en.toml": 'n_pages = "{count} pages"'}, r"n_pages has no \{count\}"),
    ],
)
def test_a_broken_override_is_explained_without_a_directory(tmp_path, contents, message):
    with pytest.raises(WebdirError, match=message):
        check_theme(Options(templates=theme(tmp_path, contents), base_url="https://portal.test/"))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("LANGUAGE", "fr"),
        ("LANGUAGE", "../en"),
        ("BASE_URL", "portal.test/directory"),
        ("BASE_URL", "https://portal.test/?page=1"),
        ("BASE_URL", "https://portal.test/index.html"),
        ("TEMPLATES", "no/such/folder"),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(WebdirError, match=f"WEBDIR_{name} must be"):
        check_theme(Options.from_settings({f"WEBDIR_{name}": value}))


def test_a_broken_override_stops_a_crawl_before_it_starts(project, serve):
    server = serve({"/": html("Home")})
    project.write("theme/home.html", "{% if %}")
    result = project.webdir("crawl", server.url(), "-s", "WEBDIR_TEMPLATES=theme")
    assert "home.html, line 1" in result.error()
    assert not server.requests
