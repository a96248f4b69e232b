"""The screen answers only the page that it served, and runs no crawled text."""

import re
from importlib.resources import files

import pytest

from tests.screen.editing import SITES, page
from webdir.directory.evidence import Reason
from webdir.editor.actions import Actions
from webdir.editor.refusal import Cause
from webdir.editor.review_queue import Doubt
from webdir.editor.server import reserve
from webdir.errors import WebdirError
from webdir.helpers.user_files import read_toml

TEMPLATES = files("webdir.templates") / "editor"


@pytest.mark.slow
def test_the_token_the_host_and_the_origin_are_checked(editor):
    former = editor.start().screen.token
    token = editor.start().screen.token

    def status(token=token, **headers):
        body = page("a/venue") | {"revision": editor.revision}
        return editor.client.post(f"/{token}/edit/exclude", json=body, headers=headers).status_code

    assert status() == 403
    for origin in ("null", "http://other.test", "http://localhost:1", "https://localhost"):
        assert status(Origin=origin) == 403
    assert status(Host="other.test", Origin="http://other.test") == 403
    assert status(former, Origin="http://localhost") == 403
    for path, headers in [("/", {}), ("/é/index.html", {}), (f"/{token}/index.html", {"Host": "other.test"})]:
        response = editor.client.get(path, headers=headers)
        assert (response.status_code, token in response.text) == (403, False)
    assert editor.text() == ""
    assert status(Origin="http://localhost") == 200


@pytest.mark.slow
def test_a_request_that_the_script_would_not_send_changes_nothing(editor):
    editor.start()
    assert editor.post("_page", **page("a/venue")).status_code == 404
    assert editor.post("exclude", url="http://a.test/venue").status_code == 400
    assert editor.post("word_home", text=["a"]).status_code == 400
    assert editor.post("word_home", text="\ud800").status_code == 400
    assert editor.post("word_home", text="a" * 200_000).status_code == 413
    assert editor.post("exclude", **page("a/absent")).json["cause"] == "not_there"
    assert editor.post("word_site", site="a.test", sphere="other").status_code == 422
    assert editor.get("assets/../../curation.toml").status_code == 404
    assert editor.text() == ""


@pytest.mark.slow
def test_crawled_text_stays_text(editor):
    editor.crawl_month(c=SITES["c"] | {"odd": "&lt;script&gt;alert(1)&lt;!--"})
    response = editor.start().get("index.html")
    assert "<script>alert" not in response.text
    assert "<script>alert(1)<!--" in [folder["name"] for folder in editor.data()["folders"]]
    assert "default-src 'none'; script-src 'self';" in response.headers["Content-Security-Policy"]
    assert response.headers["Referrer-Policy"] == "same-origin"
    assert "innerHTML" not in (TEMPLATES / "screen.js").read_text(encoding="utf-8")


def test_it_listens_on_loopback_and_names_a_port_that_is_taken():
    with reserve(0) as listener:
        host, port = listener.getsockname()
        assert host == "127.0.0.1"
        with pytest.raises(WebdirError, match=f"cannot use port {port}"):
            reserve(port)


def test_every_text_is_there_in_both_languages():
    english, japanese = read_toml(TEMPLATES / "en.toml"), read_toml(TEMPLATES / "ja.toml")
    script = (TEMPLATES / "screen.js").read_text(encoding="utf-8")
    needed = set(re.findall(r'\b(?:t|control)\("(\w+)"', script))
    needed |= {f"did_{name}" for name in vars(Actions) if not name.startswith("_")}
    needed |= {f"refused_{cause}" for cause in Cause} | {f"doubt_{doubt}_lede" for doubt in Doubt}
    assert needed <= english.keys()
    assert {f"reason_{reason.name.lower()}" for reason in Reason} <= japanese.keys()
    for key, text in english.items():
        assert set(re.findall(r"\{\w+\}", text)) == set(re.findall(r"\{\w+\}", japanese[key])), key
