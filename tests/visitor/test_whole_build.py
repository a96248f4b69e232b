"""What the published pages say of crawled sites, from the store on."""

import pytest

from tests.support import write_store
from tests.visitor.reading import read, texts
from webdir.build import build_directory
from webdir.options import Options
from webdir.store.records import Fault

pytestmark = pytest.mark.slow

MENU = {"venue": "Venue", "dates": "Important Dates", "register": "Registration"}


def conference(name, menu=MENU, **answers):
    links = "".join(f'<li><a href="/{path}">{label}</a></li>' for path, label in menu.items())

    def page(title):
        return f"<title>{title} | {name}</title><nav><ul>{links}</ul></nav><h1>{title}</h1><p>{title} at {name}.</p>"

    return {"": page("Home")} | {path: page(label) for path, label in menu.items()} | answers


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    venue = "<title>Venue</title>{}<h1>Venue</h1><p>{}</p>"
    home = conference("Ash")[""].replace("<nav>", '<meta name="description" content="A meeting on ash trees."><nav>')
    extras = {"ringing": "Bell ringing", "kites": "Kite flying", "secret": "Secret garden", "login": "Log in"}
    extras |= {"nihongo": "日本語 (Japanese)", "2030/01/choir": "Our choir", "page/2": "2"}
    extras["2030/05/prize"] = "Our youngest bell ringer has won a prize"
    sites = {
        "Ash": conference("Ash", **{"": home}, venue=venue.format("", f"{'Far down. ' * 300}</p><p>Bordeaux")),
        "Beech": conference("Beech", MENU | extras, venue=venue.format("", "Toulouse")),
        "Cedar": conference("Cedar", venue=venue.format('<meta name="robots" content="nosnippet">', "Marseille")),
        "Down": conference("Down", MENU | {"register": "Conference Registration"}, register=500, dates=503),
        "Elm": conference("Elm", MENU | {"helpers": "Registration Desk Helpers"}, register=404, helpers=500),
        "Fir": conference("Fir", register=Fault.ROBOTS),
        "Gum": {"": "<title>Gum</title><div id=app></div><script src=app.js></script>"},
        "Holly": conference("Holly", register="<title>Registration</title><p>This page has been removed.</p>"),
        "Twin": conference("Ash", venue=venue.format('<meta name="robots" content="noindex">', "Strasbourg")),
    }
    store = write_store(folder / "crawl.sqlite", {f"http://{name.lower()}.test/": own for name, own in sites.items()})
    excluded = '["http://beech.test/venue", "http://beech.test/secret", "http://down.test/dates"]'
    rules = f'[[page]]\nurl = {excluded}\nexclude = true\n[[page]]\nurl = "http://beech.test/kites"\nunfile = true\n'
    (folder / "curation.toml").write_text(rules, encoding="utf-8")
    directory = build_directory([store], Options(output=folder / "site", curation=folder / "curation.toml"))
    assert not [warning for warning in directory.warnings if "curation.toml" in warning]
    return folder / "site"


def files_with(output, words):
    files = [file for file in output.rglob("*") if file.is_file()]
    return [file.relative_to(output).parts[0] for file in files if words.encode() in file.read_bytes()]


def test_none_found_is_said_only_of_sites_that_were_read(output):
    rows = read(output / "folders/registration.html").css(".absent")
    assert {texts(row, "h3")[0]: texts(row, "li") for row in rows} == {
        "Linked, but not read": [
            "Down: Conference Registration (the page did not load)",
            "Fir: Registration (closed to crawlers)",
        ],
        "Needs JavaScript": ["Gum"],
        "None found": ["Elm", "Holly"],
    }
    cell = read(output / "compare/index.html").css("td.failed a")[0]
    assert (cell.attrib["href"], texts(cell, "a")) == ("http://down.test/register", ["?"])


def test_a_menu_page_that_fits_nowhere_is_on_the_home_page_unless_the_editor_has_decided(output):
    rows = read(output / "index.html").css(".unfiled .row")
    assert {texts(row, "h3")[0]: texts(row, "li") for row in rows} == {"Beech": ["Bell ringing", "Our choir"]}


def test_search_has_the_whole_text_of_filed_pages_that_may_be_quoted(output):
    assert "search" in files_with(output, "Bordeaux")
    for words in ("Toulouse", "Marseille", "Strasbourg", "Secret garden", "down.test/dates"):
        assert files_with(output, words) == [], words


def test_the_list_of_sites_says_what_each_is_and_tells_namesakes_apart(output):
    page = read(output / "sites/index.html")
    assert texts(page, "thead th") == ["Site", "Pages", "Folders", "Crawled"]
    assert texts(page, "tbody a, .description")[:3] == ["Ash (ash.test)", "A meeting on ash trees.", "Ash (twin.test)"]
    assert texts(page, "q") == ["A meeting on ash trees."]
