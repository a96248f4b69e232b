"""An editor at the screen, in Chromium."""

import threading
from contextlib import ExitStack, contextmanager

import pytest

from tests.screen.editing import QUESTIONS, SITES
from tests.support import need_module
from tests.visitor.conftest import browser, visit  # noqa: F401
from webdir.editor.server import listening, reserve

need_module("playwright")
need_module("axe_playwright_python")
from axe_playwright_python.sync_playwright import Axe  # noqa: E402
from playwright.sync_api import expect  # noqa: E402

expect.set_options(timeout=30_000)


class Tab:
    def __init__(self, page):
        self.page, self.root = page, page.url.removesuffix("index.html")

    def go(self, path):
        self.page.goto(self.root + path)

    def press(self, name):
        within = self.page.locator("dialog") if self.page.locator("dialog").count() else self.page
        within.get_by_role("button", name=name, exact=True).click()

    def fill(self, **values):
        for name, value in values.items():
            self.page.locator(f"dialog [name={name}]").fill(value)

    def finish(self, name, said):
        """Press the button that does an action, and wait for the page that shows it."""
        with self.page.expect_navigation():
            self.press(name)
        self.says(said)

    def choose(self, typed, said):
        self.page.locator("dialog [role=combobox]").fill(typed)
        with self.page.expect_navigation():
            self.page.keyboard.press("Enter")
        self.says(said)

    def says(self, text):
        expect(self.page.locator(".edit-status strong")).to_contain_text(text)


@contextmanager
def serving(screen):
    with reserve(0) as listener:
        server = listening(screen, listener)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.port}/{screen.token}/"
    server.shutdown()


@pytest.fixture
def open_tab(editor, visit):  # noqa: F811
    """Opens the screen that was started last."""
    with ExitStack() as servers:
        yield lambda **options: Tab(visit(servers.enter_context(serving(editor.screen)), **options))


def test_every_action_on_entries_and_cells(editor, open_tab):
    editor.start()
    tab = open_tab()
    tab.go(f"folders/{editor.id('Venue')}.html")
    tab.press("Why: Attend/Venue (Site a)")
    expect(tab.page.locator("dialog")).to_contain_text("the site has no likelier page")
    tab.press("Close")
    tab.press("Edit: Attend/Venue (Site a)")
    tab.fill(title="<img src=x>", note="Near the station.")
    tab.finish("Save", "Changed the entry")
    expect(tab.page.locator(".entry-note")).to_have_text("Near the station.")
    tab.press("Also list: <img src=x> (Site a)")
    tab.choose("fees", "Listed")
    tab.press("Move: Attend/Venue (Site b)")
    tab.choose("hot", "Moved")
    tab.finish("Remove: Attend/Venue (Site c)", "Took the page out")
    expect(tab.page.locator(".entry")).to_have_count(1)
    tab.finish("Undo", "Undone: Took the page out")
    tab.press("Edit: Attend/Venue (Site c)")
    tab.finish("Exclude everywhere", "Excluded")
    tab.press("Choose a page: Site c")
    tab.press("Add a link by hand")
    tab.fill(url="maps.test/hall", title="Map")
    tab.finish("Add", "Added the link")

    tab.go("compare/index.html")
    tab.press("Choose a page: Hotels (Site c)")
    tab.choose("sleep", "Listed")
    tab.press("Choose a page: News (Site c)")
    tab.finish("There is none", "no such page")
    expect(tab.page.locator(":focus")).to_have_count(1)
    tab.press("Publish")
    tab.finish("Publish", "Published to")
    assert editor.tree() == {
        "Attend": [],
        "Attend/Venue": ["a/venue", "maps/hall"],
        "Attend/Hotels": ["a/hotels", "b/place", "c/sleep"],
        "Fees": ["a/fees", "a/venue", "b/price"],
        "News": ["a/news", "b/blog"],
    }


def test_every_action_on_folders_sites_and_answers(editor, open_tab):
    editor.start(questions=QUESTIONS)
    tab = open_tab()
    tab.press("Write an introduction: Home page")
    tab.fill(text="Welcome.")
    tab.finish("Save", "introduction")
    tab.press("Add a folder: Top level")
    tab.fill(name="Other")
    tab.finish("Add", "Added the folder")
    tab.press("Add a page of another site: Other")
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator("dialog h2")).to_contain_text("choose a page of Site a")
    tab.choose("odds", "Listed")
    tab.press("Rename or describe: Other")
    tab.fill(name="Extras", description="The rest.")
    tab.finish("Save", "Changed the folder")
    tab.press("Move: Extras")
    tab.choose("attend", "Moved the folder")
    tab.go(f"folders/{editor.id('Hotels')}.html")
    tab.press("Merge: Hotels")
    tab.choose("venue", "Merged")
    expect(tab.page.locator("#page h1")).to_contain_text("Venue")
    tab.go(f"folders/{editor.id('Fees')}.html")
    tab.finish("Hide: Fees", "Hid")
    tab.press("Hidden and merged folders: Home page")
    tab.finish("Show", "shown again")
    tab.press("Order: Top level")
    tab.press("Put News first")
    tab.finish("Save", "Ordered")
    assert list(editor.shown()) == ["News", "Fees", "Attend", "Attend/Venue", "Attend/Extras"]

    tab.go("sites/index.html")
    tab.press("Edit site: Site a")
    tab.fill(name="Alpha", description="The first.")
    tab.page.locator("dialog select").select_option("academic")
    tab.finish("Save", "Changed the site")
    tab.go("answers/index.html")
    tab.press("Correct: What is the registration fee? (Alpha)")
    tab.fill(value="soon")
    tab.press("Save")
    expect(tab.page.locator("dialog .edit-problem")).to_contain_text("not one value")
    tab.fill(value="90 EUR")
    tab.finish("Save", "Set the answer")
    expect(tab.page.locator("#answers summary")).to_have_text(["€90"])
    assert editor.rules("site")[0]["sphere"] == "academic"
    tab.finish("Read them again: The changed sites", "Read the answers again")
    expect(tab.page.get_by_role("button", name="Read them again")).to_have_count(0)


def test_a_conflict_a_restart_and_next_months_queue(editor, open_tab):
    editor.start()
    first, second = open_tab(), open_tab()
    for tab in (first, second):
        tab.go(f"folders/{editor.id('Venue')}.html")
    first.finish("Remove: Attend/Venue (Site b)", "Took the page out")
    saved = editor.text()
    second.press("Remove: Attend/Venue (Site a)")
    expect(second.page.get_by_role("alert")).to_contain_text("curation.toml was changed elsewhere")
    assert editor.text() == saved
    first.press("Publish")
    first.finish("Publish", "Published")

    editor.crawl_month(c=SITES["c"] | {"latest": "News"})
    editor.start()
    tab = open_tab()
    tab.go("edit/review.html")
    card = tab.page.locator(".edit-reading")
    expect(card).to_contain_text("Page 4 of c.")
    for key, shown in [("y", "a.test/news"), ("j", "b.test/stay"), ("k", "a.test/news"), ("n", "b.test/stay")]:
        tab.page.keyboard.press(key)
        expect(card).to_contain_text(shown)
    tab.page.keyboard.press("u")
    expect(card).to_contain_text("a.test/news")
    tab.page.keyboard.press("e")
    tab.fill(title="Latest")
    tab.press("Save")
    expect(card).to_contain_text("Does “Latest” belong")
    tab.page.keyboard.press("j")
    expect(card).to_contain_text("b.test/stay")
    tab.page.keyboard.press("m")
    tab.page.locator("dialog [role=combobox]").fill("Fees")
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator("#edit-queue")).not_to_contain_text("Hotels")
    tab.press("Accept the rest")
    tab.press("Accept the rest")
    expect(tab.page.locator("#edit-queue")).to_have_text("Nothing is left to review.")
    assert editor.shown()["News"] == ["a/news", "b/blog", "c/latest"]
    assert editor.shown()["Attend/Venue"] == ["a/venue", "c/where"]


@pytest.mark.parametrize(("scheme", "width", "language"), [("light", 1280, "en"), ("dark", 360, "ja")])
def test_it_fits_the_screen_and_passes_axe(editor, open_tab, scheme, width, language):
    editor.start(questions=QUESTIONS, language=language)
    tab = open_tab(color_scheme=scheme, viewport={"width": width, "height": 800})
    folder = f"folders/{editor.id('Hotels')}.html"
    views = [
        ("index.html", ["order"]),
        (folder, ["word_entry", "move", "fill"]),
        ("compare/index.html", []),
        ("answers/index.html", ["correct"]),
        (editor.data()["sites"][0]["page"], ["word_site"]),
        ("edit/review.html", []),
    ]
    faults = []

    def check(name):
        faults.extend(
            (name, rule["id"], rule["nodes"][0]["html"]) for rule in Axe().run(tab.page).response["violations"]
        )
        if tab.page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append((name, "wider than the screen"))

    for path, controls in views:
        tab.go(path)
        tab.page.locator("[data-control], .edit-text").first.wait_for()
        check(path)
        for control in controls:
            tab.page.locator(f'[data-control^="{control} "]').first.click()
            expect(tab.page.locator("dialog .edit-text" if control == "fill" else "dialog")).to_be_visible()
            check(control)
            tab.page.keyboard.press("Escape")
    assert faults == []
