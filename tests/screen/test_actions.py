"""Each action, as the browser asks for it."""

import random

import pytest

from tests.screen.editing import QUESTIONS, SITES, page
from webdir import build
from webdir.editor import controls, preview, remembered

pytestmark = pytest.mark.slow


def test_actions_on_one_page_keep_to_one_rule(editor):
    editor.start()
    editor.do("move", **page("a/hotels"), folder="Hotels", to="News")
    editor.do("list_page", **page("a/hotels"), folder="Fees")
    editor.do("word_entry", **page("a/hotels"), title="Beds", note="Book early.")
    editor.do("word_entry", **page("a/hotels"), title='"Rooms" <b>')
    editor.do("remove", **page("a/hotels"), folder="News")
    assert [name for name, pages in editor.shown().items() if "a/hotels" in pages] == ["Fees"]
    assert len(editor.rules("page")) == 1
    shown = editor.get(f"folders/{editor.id('Fees')}.html").text
    assert "&#34;Rooms&#34; &lt;b&gt;" in shown
    assert "Book early." in shown


def test_a_correction_that_is_taken_back_leaves_no_rule(editor):
    editor.start("format = 1\n")
    editor.do("word_entry", **page("a/venue"), title="Hall")
    editor.do("word_entry", **page("a/venue"), title="")
    editor.do("has_none", site="c.test", folder="News")
    editor.do("may_have", site="c.test", folder="News")
    news = editor.id("News")
    editor.do("hide_folder", folder=news)
    assert "News" not in editor.shown()
    editor.do("show_folder", folder=news)
    editor.do("merge_folder", folder=news, to="Fees")
    assert editor.data()["merged"] == [{"id": news, "name": "News", "into": editor.id("Fees")}]
    assert editor.get(f"folders/{news}.html").location.endswith(f"/{editor.id('Fees')}.html")
    editor.do("separate_folder", folder=news)
    assert editor.text() == "format = 1\n"


@pytest.mark.parametrize("seed", range(4))
def test_an_action_does_what_it_says_and_no_more_whatever_came_before(editor, seed):
    keep = '[[page]]\nurl = "c.test/about"\npin = ["Venue", "Hotels", "Fees", "News"]\n'
    editor.start(f'{keep}\n[[page]]\nurl = "a.test/*"\ncross_list = "News"\n')
    chance, names = random.Random(seed), ["Venue", "Hotels", "Fees", "News"]

    def folders_of(short):
        return {path.rpartition("/")[2] for path, pages in editor.shown().items() if short in pages}

    for _ in range(25):
        short, to = chance.choice(["a/venue", "a/misc", "b/stay"]), chance.choice(names)
        before = folders_of(short)
        action = chance.choice(["list_page", "move", "remove"]) if before else "list_page"
        folder = to if action == "list_page" else chance.choice(sorted(before))
        editor.do(action, **page(short), folder=folder, **({"to": to} if action == "move" else {}))
        expected = {"list_page": before | {to}, "move": before - {folder} | {to}, "remove": before - {folder}}
        assert folders_of(short) == expected[action], editor.text()
    assert len(editor.rules("page")) <= 5


def test_an_empty_cell_offers_the_best_candidates_first(editor):
    editor.start()
    hotels = editor.id("Hotels")

    def offered(site, query=""):
        return [
            each["address"]
            for each in editor.get("edit/choices", site=site, folder=hotels, query=query).json["choices"]
        ]

    assert offered("b.test")[0] == "b.test/stay"
    assert offered("c.test", "SLEEP where") == ["c.test/sleep"]
    assert "a.test/hotels" not in offered("a.test")
    editor.do("has_none", site="c.test", folder=hotels)
    editor.do("list_page", **page("c/sleep"), folder=hotels)
    assert editor.shown()["Attend/Hotels"] == ["a/hotels", "c/sleep"]
    assert editor.rules("site") == []


def test_an_excluded_page_can_be_listed_again(editor):
    editor.start().do("exclude", **page("a/venue"))
    assert "a.test/venue" not in editor.get(editor.data()["sites"][0]["page"]).text
    editor.do("list_page", **page("a/venue"), folder="Venue")
    assert "a/venue" in editor.shown()["Attend/Venue"]


def test_a_link_of_the_editors_own(editor):
    link = {"url": "https://maps.example/hall", "site": "c.test"}
    editor.start().do("add_link", **link, folder="News", title="Map")
    editor.do("move", **link, folder="News", to="Venue")
    editor.do("word_entry", **link, title="Town map")
    assert editor.rules("link") == [link | {"title": "Town map", "folders": [editor.id("Venue")]}]
    editor.do("remove", **link, folder="Venue")
    assert editor.rules("link") == []
    refused = editor.post("add_link", url="javascript:alert(1)", site="c.test", folder=editor.id("News"), title="x")
    assert refused.json["cause"] == "not_an_address"


def test_a_link_rule_for_a_filed_page_is_changed_only_in_its_own_folder(editor):
    editor.start('[[link]]\nurl = "a.test/venue"\ntitle = "Hall"\nfolders = "News"\n')
    editor.do("remove", **page("a/venue"), folder="Venue")
    assert [path for path, pages in editor.shown().items() if "a/venue" in pages] == ["News"]


def test_folders(editor):
    editor.start()
    editor.do("add_folder", name="旅行", parent="Attend")
    assert editor.shown()["Attend/旅行"] == []
    editor.do("word_folder", folder="旅行", name="Travel", description="Getting there.")
    editor.do("list_page", **page("a/misc"), folder="Travel")
    editor.do("move_folder", folder="Fees", to="Attend")
    editor.do("merge_folder", folder="Hotels", to="Venue")
    for names in (["Fees", "Travel", "Venue"], ["Travel", "Venue", "Fees"]):
        editor.do("order_folders", folders=" ".join(map(editor.id, names)))
    assert list(editor.shown()) == ["Attend", "Attend/Travel", "Attend/Venue", "Attend/Fees", "News"]
    assert "a/hotels" in editor.shown()["Attend/Venue"]
    assert (len(editor.rules("order")), len(editor.rules("folder"))) == (1, 3)
    assert editor.post("move_folder", folder=editor.id("Attend"), to=editor.id("Fees")).json["cause"] == "inside_itself"


def test_a_new_folder_never_takes_the_place_of_one_of_that_name(editor):
    editor.start().do("add_folder", name="News", parent="Attend")
    assert (editor.shown()["Attend/News"], editor.shown()["News"]) == ([], ["a/news", "b/blog"])


def test_a_site_and_the_home_page(editor):
    editor.start().do("word_site", site="a.test", name="Alpha", description="The first.")
    editor.do("word_site", site="a.test", sphere="academic")
    editor.do("word_home", text="One.\n\nTwo.")
    assert editor.rules("site") == [
        {"id": "a.test", "name": "Alpha", "description": "The first.", "sphere": "academic"}
    ]
    assert '<p class="introduction">Two.</p>' in editor.get("index.html").text


def test_an_answer(editor):
    cell = {"question": "fee", "site": "a.test"}
    editor.start(questions=QUESTIONS)
    assert editor.get("edit/answer", **cell).json["answer"]["value"] == "120 EUR"
    editor.do("set_answer", **cell, value="")
    assert editor.get("edit/answer", **cell).json["answer"] is None
    editor.do("set_answer", **cell, value="90 EUR")
    assert "€90" in editor.get("answers/index.html").text
    assert [rule["value"] for rule in editor.rules("answer")] == ["90 EUR"]

    saved = editor.text()
    assert editor.post("set_answer", **cell, value="soon").json["cause"] == "not_a_value"
    assert editor.text() == saved
    editor.do("reset_answer", **cell)
    assert "€120" in editor.get("answers/index.html").text


def test_the_queue_has_this_months_changes_first_and_forgets_what_is_settled(editor):
    editor.start()
    assert editor.queue() == [("doubtful", "a.test/news"), ("candidate", "b.test/stay")]
    editor.do("publish")
    editor.crawl_month(c=SITES["c"] | {"where": "-Where", "latest": "News"})
    editor.start()
    assert set(editor.queue()[:2]) == {("dropped", "c.test/where"), ("new", "c.test/latest")}
    details = editor.get("edit/entry", **page("c/latest"), folder=editor.id("News")).json
    assert details["reasons"] == ["the site has no likelier page"]
    assert "Page 4 of c." in [line["text"] for line in details["text"]]

    draft = editor.shown()
    editor.do("accept_rest")
    assert (editor.queue(), editor.shown()) == ([], draft)
    editor.do("undo")
    assert len(editor.queue()) == 4


def test_a_new_page_is_in_the_queue_though_an_unattended_crawl_has_published_it(editor):
    editor.crawl_month(c=SITES["c"] | {"latest": "News"})
    editor.build("")
    assert editor.start().queue()[0] == ("new", "c.test/latest")
    assert "http://c.test/latest" in editor.get("changes/index.html").text


def test_nothing_is_public_until_publish_and_then_just_what_was_shown(editor):
    editor.build("")
    before = editor.files()
    editor.start().do("move", **page("a/fees"), folder="Fees", to="News")
    editor.do("word_folder", folder="News", name="Prices")
    assert editor.files() == before
    path = f"folders/{editor.id('Prices')}.html"
    shown = editor.get(path).text
    assert editor.do("publish")["isPublished"]
    assert editor.tree() == editor.shown()
    assert editor.files()[path].decode().partition("</head>")[2] == shown.partition("</head>")[2]


def test_a_crawl_that_the_editor_has_not_seen_is_not_published(editor):
    editor.start().crawl_month(c=SITES["c"] | {"latest": "News"})
    assert editor.post("publish").json["cause"] == "newer_crawl"
    assert not editor.output.exists()
    assert "c/latest" in editor.shown()["News"]
    editor.do("publish")


def test_an_action_reads_only_the_pages_that_it_concerns(editor, monkeypatch):
    editor.start(questions=QUESTIONS)
    quoted, answered = [], []
    with_snippets, fill_answers = remembered.with_snippets, build.fill_answers

    def quote(folders, *others):
        quoted.extend(entry.url for folder in folders for entry in folder.entries)
        return with_snippets(folders, *others)

    def answer(finished, *others):
        answered.extend(site.id for site in finished.directory.sites)
        return fill_answers(finished, *others)

    monkeypatch.setattr(remembered, "with_snippets", quote)
    monkeypatch.setattr(build, "fill_answers", answer)
    editor.do("list_page", **page("c/about"), folder="News")
    editor.get("index.html")
    assert editor.data("answers/index.html")["refiled"] == 1
    assert (quoted, answered) == (["http://c.test/about"], [])
    editor.do("read_answers_again")
    assert (editor.data("answers/index.html")["refiled"], answered) == (0, ["c.test"])
    editor.do("set_answer", question="fee", site="a.test", value="")
    editor.do("undo")
    assert answered == ["c.test", "a.test"]


def test_an_answer_goes_at_once_with_the_page_that_it_quotes(editor):
    editor.start(questions=QUESTIONS).do("exclude", **page("a/fees"))
    assert "€120" not in editor.get("answers/index.html").text
    editor.do("undo")
    assert "€120" in editor.get("answers/index.html").text


def test_to_rename_a_folder_of_many_sites_reads_none_of_them(editor, monkeypatch):
    monkeypatch.setattr(remembered, "MAX_SITES_READ", 2)
    path = f"folders/{editor.start().id('Venue')}.html"
    editor.do("word_folder", folder="Venue", name="Place")
    monkeypatch.setattr(remembered, "with_snippets", None)
    assert "Page 1 of c." in editor.get(path).text


def test_the_queue_comes_in_parts_and_the_rest_is_all_of_it(editor, monkeypatch):
    monkeypatch.setattr(controls, "MAX_QUEUE_ITEMS", 1)
    queue = editor.start().get("edit/queue").json
    assert len(queue["items"]) == 1
    assert queue["kept"] + queue["left"] == editor.data()["toReview"] > 1
    assert editor.do("accept_rest")["toReview"] == 0


def test_a_candidate_that_goes_to_another_folder_leaves_the_queue(editor):
    assert ("candidate", "b.test/stay") in editor.start().queue()
    editor.do("move", **page("b/stay"), folder="Hotels", to="Venue")
    assert ("candidate", "b.test/stay") not in editor.queue()
    assert "b/stay" in editor.shown()["Attend/Venue"]


@pytest.mark.parametrize(("limit", "has_text"), [(3, True), (2, False)])
def test_the_search_of_many_sites_covers_only_names(editor, monkeypatch, limit, has_text):
    monkeypatch.setattr(preview, "MAX_SITES_SEARCHED_IN_FULL", limit)
    editor.start()
    index = "".join(editor.get(f"search/{part}.js").text for part in range(3))
    assert "Odds and ends" in index
    assert ("registration fee" in index) == has_text
