"""The curation file stays the editor's own."""

import pytest

from tests.screen.editing import page

pytestmark = pytest.mark.slow

BY_HAND = '''\
# Our corrections.
format = 1

[[page]]   # asked for by the board
url   = "a.test/venue"
title = "Hall"   # its old name
Cross-List = [
  "News",  # for now
]

# Sites
[[site]]
id = "b.test"
name = 'Beta'

[home]
text = """
[[page]]
# is no comment"""

[[page]]
url = "b.test/blog"
note = "Weekly." # check in May

# The end.
'''


def test_comments_order_and_spelling_are_kept(editor):
    editor.start(BY_HAND).do("word_entry", **page("a/venue"), title="Town Hall")
    expected = BY_HAND.replace('"Hall"', '"Town Hall"')
    assert editor.text() == expected
    editor.do("word_site", site="b.test", sphere="private")
    expected = expected.replace("'Beta'\n", "'Beta'\nsphere = \"private\"\n")
    assert editor.text() == expected
    editor.do("word_entry", **page("b/blog"), note="")
    expected = expected.replace('[[page]]\nurl = "b.test/blog"\nnote = "Weekly." ', "")
    assert editor.text() == expected
    editor.do("exclude", **page("c/about"))
    assert editor.text() == f'{expected}\n[[page]]\nurl = "http://c.test/about"\nexclude = true\n'
    editor.do("list_page", **page("a/venue"), folder="Fees")
    assert editor.rules("page")[0]["Cross-List"] == ["News", editor.id("Fees")]
    editor.do("remove", **page("a/venue"), folder="News")
    assert "a/venue" not in editor.shown()["News"]
    assert "# for now" in editor.text()


@pytest.mark.parametrize(
    "written",
    [
        '[site]\nid = "a.test"\nname = "Old"',
        '[site."a.test"]\nname = "Old"\n',
        '[[Sites]]\nID = "http://a.test/"\nName = "Old"\n',
        'site = [{id = "a.test", name = "Old"}]\n',
        '[[site]]\nid = "a.test"\nname = "Older"\n[[sites]]\nid = "a.test"\nname = "Old"\n',
    ],
)
def test_every_way_of_writing_a_rule(editor, written):
    editor.start(written).do("word_site", site="a.test", name="A")
    sites = editor.do("word_site", site="b.test", name="B")["sites"]
    assert [site["name"] for site in sites[:2]] == ["A", "B"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_windows_file_keeps_its_line_endings_and_undo_brings_back_its_bytes(editor, encoding):
    original = BY_HAND.replace("Our", "私たちの").replace("\n", "\r\n").encode(encoding)
    editor.start(original).do("hide_folder", folder="Fees")
    saved = editor.curation.read_bytes().decode()
    assert "私たちの" in saved
    assert saved.count("\n") == saved.count("\r\n")
    editor.do("undo")
    assert editor.curation.read_bytes() == original
    assert editor.post("undo").json["cause"] == "nothing_to_undo"


def test_a_file_changed_by_hand_is_never_overwritten(editor):
    editor.start().do("hide_folder", folder="Fees")
    by_hand = editor.text() + '\n[[folder]]\nid = "News"\nname = "Latest"\n'
    editor.curation.write_text(by_hand)
    for action, arguments in [("undo", {}), ("publish", {}), ("exclude", page("a/venue"))]:
        assert editor.post(action, **arguments).json["cause"] == "file_changed"
    assert editor.text() == by_hand
    assert "Latest" in editor.shown()
    editor.revision = editor.data()["revision"]
    assert editor.post("undo").json["cause"] == "nothing_to_undo"


def test_nor_is_one_that_changes_while_an_action_is_worked_out(editor):
    def slow_action(actions):
        actions.exclude(**page("a/venue"))
        editor.curation.write_text("# mine\n")

    with pytest.raises(Exception, match="file_changed"):
        editor.start().session.act(editor.revision, "exclude", slow_action)
    assert editor.text() == "# mine\n"
    assert sorted(path.name for path in editor.curation.parent.glob("*curation*")) == ["curation.toml"]


def test_a_file_that_was_spoilt_by_hand_is_named_until_it_is_mended(editor):
    editor.start().curation.write_text("[[page]\n")
    assert "curation.toml is not valid TOML" in editor.get("index.html").text
    assert editor.post("exclude", **page("a/venue")).status_code == 422
    assert editor.text() == "[[page]\n"
    editor.curation.write_text("")
    editor.do("exclude", **page("a/venue"))


def test_a_linked_file_stays_a_link(editor):
    real = editor.curation.with_name("kept-elsewhere.toml")
    real.write_text("")
    editor.curation.symlink_to(real)
    editor.start().do("hide_folder", folder="Fees")
    assert "hide = true" in real.read_text()
