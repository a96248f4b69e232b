"""The CPU time of each kind of action on the editing screen, with the page that the browser then asks for.

    .venv/bin/python benchmarks/edit_screen.py STORE... [--questions FILE] [--cache DIR] [--profile FILE]

The review queue is answered first, so the other actions are timed with a long curation file. Nothing is published.
"""

import argparse
import cProfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from webdir.editor.server import Screen
from webdir.editor.session import Session
from webdir.options import Options
from webdir.publish.html.views import file_key, folder_path

ORIGIN = "http://localhost"


class Browser:
    """Sends the requests that the screen's script sends."""

    def __init__(self, session: Session) -> None:
        self._session, self._screen = session, Screen(session)
        self._client = self._screen.app.test_client()

    def get(self, path: str, **query: str) -> Any:
        response = self._client.get(f"/{self._screen.token}/{path}", query_string=query, follow_redirects=True)
        assert response.status_code == 200, response.text
        return response.json

    def act(self, name: str, /, **arguments: str) -> None:
        body = arguments | {"revision": self._session.current().version.revision}
        response = self._client.post(f"/{self._screen.token}/edit/{name}", json=body, headers={"Origin": ORIGIN})
        assert response.status_code == 200, response.text

    def show(self, path: str) -> None:
        for each in (path, "assets/site.css", "assets/site.js", "search/start.js"):
            self.get(each)

    def next_in_queue(self) -> dict[str, str]:
        """The first page in it, as the arguments of an action. Empty if there is none."""
        for item in self.get("edit/queue")["items"]:
            if "folder" in item:
                place = {key: item[key] for key in ("url", "site", "folder")}
                self.get("edit/entry", **place)
                return place
        return {}


@contextmanager
def timed(name: str) -> Iterator[None]:
    start = time.process_time()
    yield
    print(f"{time.process_time() - start:7.2f} s  {name}", flush=True)


def answer_the_queue(browser: Browser) -> None:
    with timed("open the queue"):
        browser.show("edit/review.html")
        place = browser.next_in_queue()
    for name, action in (("queue: yes", "list_page"), ("queue: no", "remove")):
        if place:
            with timed(name):
                browser.act(action, **place)
                place = browser.next_in_queue()
    with timed("queue: accept the rest"):
        browser.act("accept_rest")
        browser.next_in_queue()


def correct_the_largest_folders(browser: Browser, session: Session) -> None:
    folders = [trail[-1] for trail in session.current().trails.values()]
    largest, second, third = sorted(folders, key=lambda folder: -len(folder.entries))[:3]
    folder, page = largest.id, folder_path(largest.id)
    one, other = ({"url": entry.url, "site": entry.site} for entry in (largest.entries[0], largest.entries[-1]))
    site = one["site"]
    with timed("open a folder"):
        browser.show(page)
    with timed("offer a site's pages"):
        browser.get("edit/choices", site=site, folder=second.id, query="")
    steps: list[tuple[str, dict[str, str], str]] = [
        ("word_entry", one | {"title": "A title", "note": "A note."}, page),
        ("list_page", one | {"folder": second.id}, "compare/index.html"),
        ("move", one | {"folder": folder, "to": third.id}, page),
        ("remove", other | {"folder": folder}, page),
        ("undo", {}, page),
        ("exclude", other, page),
        ("word_folder", {"folder": folder, "name": "Another name"}, page),
        ("merge_folder", {"folder": third.id, "to": folder}, page),
        ("hide_folder", {"folder": second.id}, "index.html"),
        ("word_site", {"site": site, "name": "A site"}, f"sites/{file_key(site)}.html"),
    ]
    for question in session.current().inputs.questions[:1]:
        with timed("open the answers"):
            browser.show("answers/index.html")
        steps.append(("set_answer", {"question": question.id, "site": site, "value": ""}, "answers/index.html"))
    for name, arguments, shown in steps:
        with timed(f"{name}, then {shown}"):
            browser.act(name, **arguments)
            browser.show(shown)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("stores", nargs="+", type=Path)
    parser.add_argument("--questions", type=Path)
    parser.add_argument("--profile", type=Path, metavar="FILE", help="write a profile of the actions there")
    parser.add_argument("--cache", type=Path, help="keep the sites' summaries there, for a quicker start")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        curation = Path(scratch, "curation.toml")
        curation.touch()
        options = Options(store=Path(scratch, "unused"), output=Path(scratch, "site"), questions=arguments.questions)
        options = replace(options, cache=arguments.cache, processes=1)
        with timed("start"):
            session = Session(arguments.stores, options, curation)
            browser = Browser(session)
            browser.show("index.html")
        with cProfile.Profile() if arguments.profile else nullcontext() as profile:
            answer_the_queue(browser)
            correct_the_largest_folders(browser, session)
        if profile:
            profile.dump_stats(arguments.profile)
        for path in ("sites/index.html", "changes/index.html", "browse/index.html", "search/0.js"):
            with timed(f"open {path}"):
                browser.get(path)
        print(f"{curation.read_text('utf-8').count('[[')} rules")


if __name__ == "__main__":
    main()
