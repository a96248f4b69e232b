import pytest

from tests.editor.conftest import by_title
from tests.screen.editing import Editor
from webdir import build


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Three sites, crawled and drafted by their pages' titles. `editor.start()` opens the screen."""
    monkeypatch.setattr(build, "draft_folders", by_title)
    editor = Editor(tmp_path)
    editor.crawl_month()
    return editor
