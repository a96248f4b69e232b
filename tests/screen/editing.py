"""An editor at the screen, without a browser."""

import json
import tomllib

from parsel import Selector

from tests.editor.conftest import Desk
from tests.support import html
from webdir.directory.model import walk
from webdir.editor.server import Screen
from webdir.editor.session import Session
from webdir.options import Options

FEES = html("Fees", body="<h1>Fees</h1><p>The registration fee is 120 EUR.</p>")
SITES = {
    "a": {"venue": "Attend/Venue", "hotels": "Attend/Hotels", "fees": FEES, "news": "News?", "misc": "-Odds and ends"},
    "b": {"place": "Attend/Venue", "stay": "Attend/Hotels??", "blog": "News", "price": "Fees"},
    "c": {"where": "Attend/Venue", "sleep": "-Where to sleep", "about": "-About"},
}
QUESTIONS = '[[question]]\nid = "fee"\nask = "What is the registration fee?"\ntype = "money"\n'


def page(short):
    """The arguments that name `a/venue`."""
    name, _, path = short.partition("/")
    return {"url": f"http://{name}.test/{path}", "site": f"{name}.test"}


class Editor(Desk):
    def crawl_month(self, **changed):
        self.crawl(**SITES | changed)

    def start(self, curation=None, questions=None, **options):
        if curation is not None or not self.curation.exists():
            self.curation.write_bytes(curation if isinstance(curation, bytes) else (curation or "").encode())
        if questions:
            options["questions"] = self.curation.with_name("questions.toml")
            options["questions"].write_text(questions, encoding="utf-8")
        self.session = Session([self.store], Options(output=self.output, store=self.store, **options), self.curation)
        self.screen = Screen(self.session)
        self.client = self.screen.app.test_client()
        self.revision = self.data()["revision"]
        return self

    def get(self, path, **query):
        return self.client.get(f"/{self.screen.token}/{path}", query_string=query)

    def data(self, path="index.html"):
        return json.loads(Selector(self.get(path).text).css("#edit-data::text").get())

    def post(self, action, /, **arguments):
        headers = {"Origin": "http://localhost", "Accept": "application/json"}
        body = {"revision": self.revision} | arguments
        return self.client.post(f"/{self.screen.token}/edit/{action}", json=body, headers=headers)

    def do(self, action, /, **arguments):
        """Folders may be given by name."""
        for key in {"folder", "to", "parent"} & arguments.keys():
            arguments[key] = self.id(arguments[key])
        response = self.post(action, **arguments)
        assert response.status_code == 200, response.text
        self.revision = response.json["revision"]
        return response.json

    def id(self, name):
        folders = self.session.current().directory.folders
        return next((folder.id for folder, _ in walk(folders) if folder.name == name), name)

    def shown(self):
        """The draft's pages by folder, in the form of `tree`."""
        tree = {}
        for trail in self.session.current().trails.values():
            pages = [entry.url.removeprefix("http://").replace(".test", "") for entry in trail[-1].entries]
            tree["/".join(folder.name for folder in trail)] = pages
        return tree

    def text(self):
        return self.curation.read_text(encoding="utf-8")

    def rules(self, kind):
        return tomllib.loads(self.text()).get(kind, [])

    def queue(self):
        return [(item["doubt"], item.get("address") or item["site"]) for item in self.get("edit/queue").json["items"]]
