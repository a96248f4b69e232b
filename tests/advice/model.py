"""Small sites, and a stand-in for a model that reads the prompts and files by a table of words."""

import json
import re

from tests.support import html, write_store
from webdir.advice.consultation import Consultation
from webdir.advice.conversation import Context
from webdir.analysis.page_reader import PageReader
from webdir.build import apply_advice, draft_folders, fill_answers, finish_directory, read_inputs, summarise_sites
from webdir.directory.model import walk
from webdir.options import Options

PURPOSES = {
    "Craft": ("Kestrel", "Osprey", "Petrel", "Our fleet"),
    "Get in touch": ("Contact",),
    "Backers": ("Sponsors",),
}
MENUS = {
    "a": ("Kestrel", "Contact", "Sponsors", "News"),
    "b": ("Osprey", "Contact", "Sponsors", "News"),
    "c": ("Our fleet", "Contact", "Sponsors", "News"),
}


def address(label):
    return f"/{label.lower().replace(' ', '-')}.html"


def site(name, labels, heads=None, texts=None):
    """`heads` and `texts` go by label. The home page's is ""."""
    heads, texts = heads or {}, texts or {}
    menu = "<nav><ul>" + "".join(f'<li><a href="{address(one)}">{one}</a></li>' for one in labels) + "</ul></nav>"
    pages = {}
    for label in ("", *labels):
        body = f"{menu}<p>{texts.get(label, f'Words of {name} on {label or name}.')}</p>"
        pages[address(label) if label else "/"] = html(label or f"Team {name}", body=body, head=heads.get(label, ""))
    return pages


def sites(**menus):
    return {name: site(name, labels) for name, labels in (MENUS | menus).items()}


def pages_named(prompt, labels):
    lines = re.findall(r"^([A-Z]\d+) \| [^|]* \| ([^|]*) \|", prompt, re.MULTILINE)
    return [id_ for id_, names in lines if names in labels]


def sensible_reply(prompt):
    if "<sites>" in prompt:
        folders = [
            {"name": name, "pages": pages_named(prompt, labels), "description": f"All about {name.lower()}."}
            for name, labels in PURPOSES.items()
        ]
        folders[-1]["parent"] = "Get in touch"
        return json.dumps({"folders": folders})
    filed = {name: pages_named(prompt, labels) for name, labels in PURPOSES.items() if f'"{name}"' in prompt}
    return json.dumps({"placements": filed})


class FakeModel:
    """`replies` maps the start of a prompt's subject to a reply, an error, or a list of those to give in turn."""

    name = "fake"

    def __init__(self, replies=None):
        self.replies, self.prompts = replies or {}, []

    @property
    def subjects(self):
        return [prompt.subject for prompt in self.prompts]

    @property
    def sent(self):
        return "\n".join(prompt.text for prompt in self.prompts)

    def reply(self, prompt):
        self.prompts.append(prompt)
        reply = next((one for start, one in self.replies.items() if prompt.subject.startswith(start)), None)
        if isinstance(reply, list):
            reply = reply.pop(0) if reply else None
        if isinstance(reply, BaseException):
            raise reply
        return sensible_reply(prompt.text) if reply is None else reply


class Workplace:
    """A folder with a store, in which to ask for advice and to build."""

    def __init__(self, folder):
        self.folder, self.store, self.file = folder, folder / "crawl.sqlite", folder / "advice.toml"
        self.settings, self.said = {"output": folder / "site"}, []

    def crawl(self, listed, started=None):
        self.store.unlink(missing_ok=True)
        write_store(self.store, {f"http://{name}.test/": pages for name, pages in listed.items()}, started=started)

    def write(self, setting, text):
        self.settings[setting] = self.folder / f"{setting}.toml"
        self.settings[setting].write_text(text, encoding="utf-8")

    def advise(self, model=None, context=64_000):
        model = model or FakeModel()
        options = Options(**self.settings)
        with PageReader() as reader:
            consultation = Consultation([self.store], options, self.file, Context(context), reader)
            self.plan = consultation.plan()
            self.failures = consultation.run(model, self.said.append)
        return model

    def build(self, advised=True):
        """The finished folders, by name."""
        inputs = read_inputs(Options(**self.settings, advice=self.file if advised else None))
        summaries = summarise_sites([self.store], inputs)
        folders = apply_advice(draft_folders(summaries, inputs), summaries, inputs)
        finished = fill_answers(finish_directory(folders, summaries, inputs), summaries, inputs)
        self.directory, self.answers = finished.directory, finished.answers
        return {folder.name: folder for folder, _ in walk(self.directory.folders)}


def urls_in(folder):
    return [entry.url.removeprefix("http://") for entry in folder.entries]


def placements(folders, site_id=None):
    found = set()
    for folder in folders.values():
        found.update((folder.id, entry.url) for entry in folder.entries if site_id in (None, entry.site))
    return found
