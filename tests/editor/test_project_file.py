"""`webdir.toml`, and `webdir init`, which writes it."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from tests.support import html
from webdir.cli import main
from webdir.cli.flags import settings_from
from webdir.crawl import site_sources
from webdir.directory.curation.file_format import read_curation
from webdir.directory.curation.rules import Curation
from webdir.errors import WebdirError
from webdir.options import Options
from webdir.options.project_file import PROJECT_FILE, project_settings

CLEAN = """sites = "a.test,b.test"
title = "2027 案内"
max_pages = 200
vocabulary = false
rules = ["my rules.toml"]
[scrapy]
DOWNLOAD_DELAY = 2
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(text):
    PROJECT_FILE.write_bytes(text if isinstance(text, bytes) else text.encode())
    settings = project_settings()
    return Options.from_settings(settings), settings.get("DOWNLOAD_DELAY")


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN,
        CLEAN.encode("utf-16"),
        "format = 1\n" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace('"a.test,b.test"', '["a.test", " b.test"]').replace('["my rules.toml"]', '"my rules.toml"'),
        CLEAN.replace("max_pages = 200", 'Max-Pages = "200"').replace("title", "WEBDIR_TITLE").replace("false", '"No"'),
        CLEAN.replace("[scrapy]", "[Scrapy]").replace("DOWNLOAD_DELAY", "download_delay"),
        CLEAN.replace("max_pages = 200\n", "") + "max_pages = 200\n",
    ],
)
def test_as_people_type_it(typed):
    rules = (Path("my rules.toml"),)
    assert read(typed) == (
        Options(sites="a.test,b.test", title="2027 案内", max_pages=200, vocabulary=False, rules=rules),
        2,
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('titel = "A"', "unknown key 'titel' (did you mean 'title'?)"),
        ('[scrapy]\ntitel = "A"', "unknown key 'titel' (did you mean 'title'?)"),
        ("download_delay = 2", "DOWNLOAD_DELAY is a setting of Scrapy's: put it under the line [scrapy]"),
        ("max_pages = 1.5", "max_pages must be a whole number, not '1.5'"),
        ("max_pages = true", "max_pages cannot be true or false"),
        ('title = ["A", "B"]', "title must be a single value"),
        ('base_url = "example.org"', "base_url must be the URL of a folder"),
        ('output = "out\\new"', "write / in paths"),
        ('title = "A"\n[scrapy]\nWEBDIR_TITLE = "B"', "WEBDIR_TITLE is given twice"),
        ("scrapy = 1", "with the line [scrapy]"),
        ("format = 2", "has format 2"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(WebdirError, match=f"^webdir.toml.*{re.escape(message)}"):
        read(text)


def test_the_queue_takes_the_files_sites(monkeypatch):
    queued = []
    monkeypatch.setattr(site_sources, "SiteQueue", lambda settings, name: SimpleNamespace(fill=queued.extend))
    assert "name the sites to queue" in CliRunner().invoke(main, ["queue"]).output
    read(CLEAN)
    assert CliRunner().invoke(main, ["queue"]).exit_code == 0
    assert [site.id for site in queued] == ["a.test", "b.test"]


def test_flags_win():
    read(CLEAN + 'output = "file"\ncuration = "c.toml"')
    options = Options.from_settings(settings_from(("WEBDIR_TITLE=Flag", "WEBDIR_CURATION="), output="flag", store=None))
    assert (options.title, options.output, options.curation, options.max_pages) == ("Flag", Path("flag"), None, 200)


def init(*arguments):
    return CliRunner().invoke(main, ["init", *arguments])


def test_init_writes_files_that_are_read_even_with_every_example_switched_on():
    assert "list your sites in sites.txt" in init().output
    text = PROJECT_FILE.read_text(encoding="utf-8")
    assert read(text)[0] == Options(sites="sites.txt", curation=Path("curation.toml"))
    assert read_curation(Path("curation.toml")) == Curation()
    options, delay = read(re.sub(r"^# (\w+ = )", r"\1", text, flags=re.MULTILINE))
    assert (options.title, delay) == ("Our Directory", 0.5)


def test_init_overwrites_nothing_and_writes_nothing_for_a_bad_list():
    assert init("missing.txt").exit_code == 1
    assert list(Path().iterdir()) == []
    Path("curation.toml").write_text("# mine")
    assert "2 sites" in init("a.test,b.test").output
    assert "exists already" in init("c.test").output
    assert (project_settings()["WEBDIR_SITES"], Path("curation.toml").read_text()) == ("a.test,b.test", "# mine")


def test_init_does_not_put_an_empty_file_in_the_place_of_corrections(desk):
    desk.crawl(a={"faq": "FAQ"})
    desk.curation = Path("mine.toml")
    desk.output = Path("out/site")
    desk.build('[[folder]]\nid = "faq"\nhide = true')
    assert "published with corrections" in init("a.test").output
    assert "WEBDIR_CURATION" not in project_settings()


@pytest.mark.slow
def test_the_commands_need_no_flags_and_a_host_projects_settings_win(project, serve):
    servers = [serve({"/": html(f"Club {n}", ("/contact", "Contact")), "/contact": html("Contact")}) for n in "AB"]
    project.webdir("init", ",".join(server.url() for server in servers)).check()
    more = 'title = "Our Clubs"\nDOWNLOAD_DELAY = 0\nAUTOTHROTTLE_ENABLED = false\nUSER_AGENT = "from-file"\n'
    project.write("webdir.toml", PROJECT_FILE.read_text(encoding="utf-8") + more)

    def title_and_agents():
        agents = {request.headers["User-Agent"] for request in servers[0].requests}
        servers[0].requests.clear()
        return re.search("<title>(.*?)<", (project.output / "index.html").read_text(encoding="utf-8"))[1], agents

    project.webdir("crawl").check()
    assert title_and_agents() == ("Our Clubs", {"from-file"})
    assert "Warning" not in project.webdir("build").check().stdout
    assert "Contact" in project.webdir("explain", servers[0].url("/contact")).check().stdout

    project.write("scrapy.cfg", "[settings]\ndefault = host_settings\n")
    project.write("host_settings.py", 'ADDONS = {"webdir.Addon": 500}\nWEBDIR_TITLE = "The Host"\n')
    project.run("scrapy", "crawl", "directory").check()
    assert title_and_agents() == ("The Host", {"from-file"})
