"""Every name that a release's manual gives still works. The lists here only grow."""

import csv
import io
import re
import tomllib
from importlib.resources import files
from pathlib import Path

import click
import pytest
from scrapy.utils.misc import load_object

import webdir.categories
from tests.release.files import CORRECTIONS, RELEASED, Published, json_lines
from tests.support import html
from webdir.categories import Categories, Rule, RuleBase
from webdir.cli import main
from webdir.errors import WebdirError
from webdir.options import Options

BUILD_OPTIONS = "-o --output --method --no-vocabulary --curation --report --dry-run -s --set"
COMMANDS = {
    "": "--version",
    "crawl": f"--store --only --worker {BUILD_OPTIONS}",
    "queue": "--only --missing-from -s --set",
    "build": BUILD_OPTIONS,
    "explain": "-o --output",
    "categorize": "--format --mode --explain --summary --base-url --bom --rules",
    "terms": "--min-percent --unused --show --samples --format --rules",
    "senses collect": "-o --output --senses --limit --per-site",
    "senses label": "--as --senses",
    "senses learn": "-o --output --map --min-precision --force --rules",
}
DEFAULTS = {
    "WEBDIR_OUTPUT": "out/site",
    "WEBDIR_STORE": "out/crawl.sqlite",
    "WEBDIR_DRY_RUN": "0",
    "WEBDIR_MAX_PAGES": "1000",
    "WEBDIR_PARALLEL_SITES": "32",
    "WEBDIR_FEED": "0",
    "WEBDIR_WORKER": "0",
    "WEBDIR_QUEUE": "directory:start_urls",
    "WEBDIR_METHOD": "purpose",
    "WEBDIR_VOCABULARY": "1",
    "WEBDIR_ANCHOR_ALPHA": "0.5",
    "WEBDIR_ANCHOR_BETA": "0.6",
    "WEBDIR_ANCHOR_MIN_PAIRS": "2",
    "WEBDIR_ANCHOR_LINKAGE": "complete",
    "WEBDIR_URL_FIELD": "url",
    "WEBDIR_CATEGORIES_FIELD": "categories",
}
OTHER_SETTINGS = {
    "WEBDIR_CURATION": "curation.toml",
    "WEBDIR_REPORT": "report.html",
    "WEBDIR_SITES": "sites.toml",
    "WEBDIR_ONLY": "mori.example",
    "WEBDIR_STOP_WORDS": "onward,hither",
    "WEBDIR_VOCABULARY_FILES": "vocabulary.toml",
    "WEBDIR_RULES": "rules.toml,learned.toml",
    "WEBDIR_TITLE": "Tagungen",
    "WEBDIR_LANGUAGE": "de",
    "WEBDIR_TEMPLATES": "theme",
    "WEBDIR_BASE_URL": "https://directory.example/all/",
}
PAGE_FIELDS = """url site title description headings breadcrumbs text language translations canonical content_hash size
    noindex nofollow has_login has_scripts skipped categories links"""
LINK_FIELDS = "url text kind region menu html_list relation super_sub categories"
STYLE_VARIABLES = "paper wash ink soft rule link accent filled serif sans margin"
PUBLISHED_FILES = """index.html compare/index.html sites/index.html browse/index.html directory.json directory.csv
    assets/icon.svg assets/site.css assets/site.js .webdir/ledger.json"""

HOST_SETTINGS = """
ADDONS = {"webdir.Addon": 500}
COMMANDS_MODULE = "webdir.crawl.commands"
SPIDER_MODULES = ["host", "webdir.spiders"]
ITEM_PIPELINES = {"host.Shout": 100, "webdir.pipelines.store.StorePipeline": 900}
DOWNLOAD_DELAY = 0
AUTOTHROTTLE_ENABLED = False
LOG_LEVEL = "INFO"
"""
HOST_CODE = """
from webdir.spiders import directory


class Conferences(directory.DirectorySpider):
    name = "conferences"
    sites = "sites.toml"
    custom_settings = {
        "WEBDIR_STORE": "crawl.sqlite",
        "WEBDIR_OUTPUT": "site",
        "WEBDIR_CURATION": "curation.toml",
        "WEBDIR_VOCABULARY_FILES": ["vocabulary.toml"],
    }


class Shout:
    def process_item(self, item):
        item.title = item.title.upper()
        return item
"""


def missing(names, present):
    return [name for name in names.split() if name not in present]


def field_types(value, path=""):
    """Each field of a JSON document with the type of its value, as `/sites/pages: int`."""
    if isinstance(value, list):
        return set().union(*(field_types(item, path) for item in value))
    if isinstance(value, dict):
        fields = {f"{path}/{key}" for key in value}
        return fields.union(*(field_types(item, f"{path}/{key}") for key, item in value.items()))
    return set() if value is None else {f"{path}: {type(value).__name__}"}


@pytest.mark.parametrize("name", COMMANDS)
def test_commands_and_their_options(name):
    command = main
    for word in name.split():
        command = command.get_command(click.Context(command), word)
    options = [option for parameter in command.params for option in parameter.opts]
    assert missing(COMMANDS[name], options) == []


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("explain rivers.example/forum/fees.html --output site", "Registration"),
        ("categorize crawl.sqlite --format table --mode separate --explain", "living-soil.example/key-dates/"),
        ("categorize hits.tsv --format html --mode waterfall", "red-kite"),
        ("categorize hits.tsv --format csv --bom", "\ufeffurl,"),
        ("categorize hits.tsv --summary", "hits.tsv"),
        ("terms hits.tsv --unused --min-percent 0 --format csv", ","),
        ("terms hits.tsv --show kite --samples 1 --format jsonl", "red-kite"),
        ("build crawl.sqlite -o paper --method anchor -s WEBDIR_ANCHOR_LINKAGE=max", "mori.example"),
        ("build crawl.sqlite -o draft --no-vocabulary --dry-run --report draft.html", "draft.html"),
    ],
)
def test_command_lines(copy, line, printed):
    assert printed in copy.webdir(*line.split())


def test_settings_keep_their_defaults():
    assert Options.from_settings(DEFAULTS) == Options.from_settings({})


def test_every_setting_and_a_users_theme(copy):
    settings = [f"--set={name}={value}" for name, value in (DEFAULTS | OTHER_SETTINGS).items()]
    copy.webdir("build", "crawl.sqlite", *settings)
    published = Published(copy.folder / "out/site")
    assert (copy.folder / "report.html").exists()
    assert "https://directory.example/all/folders/venue.html" in published.text("sitemap.xml")
    assert published.folders["students"]["pages"][0]["categories"]["sphere"] == "non-profit"

    home, folder = published.text("index.html"), published.text("folders/venue.html")
    assert '<meta name="ours" content="de|Tagungen|">' in home
    assert "Our introduction" in home
    assert '<meta name="ours" content="de|Tagungen|../">' in folder.partition("</head>")[0]
    for text in ("Our masthead", "Our heading: ", "Our content", "Kept by the library: Ordner, Sites", "custom.css"):
        assert text in folder
    assert "http://rivers.example/forum/venue.html" in folder
    assert "#0b6b4f" in published.text("assets/custom.css")


def test_interface_texts_keep_their_keys_and_need_no_new_values():
    """A user's translation has these keys, and fills in the values that the release gave them."""
    old = tomllib.loads((RELEASED / "strings.toml").read_text(encoding="utf-8"))
    new = tomllib.loads((files("webdir.templates") / "strings/en.toml").read_text(encoding="utf-8"))
    assert sorted(old.keys() - new.keys()) == []
    for key, text in old.items():
        assert set(re.findall(r"{\w+}", text)) <= set(re.findall(r"{\w+}", new[key])), key


def test_style_variables(rebuilt):
    style = rebuilt.text("assets/site.css")
    assert missing(STYLE_VARIABLES, re.findall(r"--([\w-]+):", style)) == []
    assert missing(STYLE_VARIABLES, re.findall(r"var\(--([\w-]+)", style)) == []


def test_output_files(released, rebuilt):
    names = PUBLISHED_FILES.split() + [f"sites/{path.name}" for path in (released.path / "sites").iterdir()]
    assert [name for name in names if not (rebuilt.path / name).is_file()] == []
    assert any((rebuilt.path / "search").iterdir())
    assert rebuilt.path.with_name("site-review.html").is_file()


def test_fields_of_directory_json(released, rebuilt):
    def shape(published):
        folders = [folder | {"folders": []} for folder in published.folders.values()]
        return field_types(published.data | {"folders": folders, "redirects": {}})

    assert rebuilt.data["format"] == 1
    assert sorted(shape(released) - shape(rebuilt)) == []


def test_columns_of_directory_csv(released, rebuilt):
    old_columns = next(csv.reader(io.StringIO(released.text("directory.csv"))))
    table = csv.DictReader(io.StringIO(rebuilt.text("directory.csv")))
    assert table.fieldnames[: len(old_columns)] == old_columns  # the first begins with the byte order mark
    rows = [(row["\ufefffolder_id"], row["url"]) for row in table]
    assert rows == [(folder_id, url) for folder_id in rebuilt.folders for url in rebuilt.urls_in(folder_id)]


def test_the_category_library(tmp_path):
    assert missing("DIMENSIONS Categories Rule RuleBase", webdir.categories.__all__) == []
    assert tuple(webdir.categories.DIMENSIONS) == ("bibliographic", "sphere", "technological")
    rulebase = RuleBase.load(extra_files=[str(RELEASED / "rules.toml")])
    found = rulebase.categorize(url="http://wiki.rivers.example/x", title="Hello", snippet="", size=10)
    assert isinstance(found, Categories)
    assert found.as_dict() == {"bibliographic": "reference/wiki", "sphere": "non-profit", "technological": "script"}
    assert (found.bibliographic, found.sphere, found.technological) == tuple(found.as_dict().values())
    assert found.waterfall == "reference/wiki"
    rule = found.rule("sphere")
    assert isinstance(rule, Rule)
    assert (rule.name, rule.dimension, rule.category, rule.salience) == ("examples", "sphere", "non-profit", 1000)
    assert Path(rule.file).name == "rules.toml"
    with pytest.raises(WebdirError):
        RuleBase.load([tmp_path / "absent.toml"])


@pytest.mark.parametrize(
    "path",
    [
        "webdir.Addon",
        "webdir.crawl.commands.crawl.Command",
        "webdir.errors.WebdirError",
        "webdir.pipelines.categories.CategoryPipeline",
        "webdir.pipelines.pairs.SuperSubPipeline",
        "webdir.pipelines.store.StorePipeline",
        "webdir.spiders.directory.DirectorySpider",
    ],
)
def test_dotted_paths(path):
    assert isinstance(load_object(path), type)


def test_a_host_project_crawls_on_into_the_released_store(copy, project, serve, released):
    """One crawl covers the add-on, the command, a subclass, a pipeline, the item's fields and the stat."""
    pages = {
        "http://gone.example/": html("Back again", ("/dates/", "Dates")),
        "http://gone.example/dates/": html("May"),
    }
    project.proxy(serve(pages))
    project.env |= {"SCRAPY_SETTINGS_MODULE": "host_settings", "PYTHONPATH": str(copy.folder)}
    (copy.folder / "host_settings.py").write_text(HOST_SETTINGS, encoding="utf-8")
    (copy.folder / "host.py").write_text(HOST_CODE, encoding="utf-8")
    command = ("crawl", "conferences", "-a", "only=gone.example", "-O", "pages.jsonl")
    result = project.run("scrapy", *command, cwd=copy.folder).check()

    assert "'webdir/succeeded'" in result.stderr
    items = {item["url"]: item for item in json_lines((copy.folder / "pages.jsonl").read_text(encoding="utf-8"))}
    home = items["http://gone.example/"]
    assert home["title"] == "BACK AGAIN"
    assert missing(PAGE_FIELDS, home) == []
    assert missing(LINK_FIELDS, home["links"][0]) == []
    assert (home["links"][0]["relation"], home["links"][0]["super_sub"]) == ("descendant", True)
    assert missing("bibliographic sphere technological", home["links"][0]["categories"]) == []

    for published in (Published(copy.folder / "site"), copy.build("again", *CORRECTIONS)):
        assert published.sites["gone.example"]["pages"] == 2
        assert [
            site["id"] for site in released.data["sites"] if published.sites[site["id"]]["pages"] < site["pages"]
        ] == []
