"""An editor's desk, with a method so plain that a test can tell what it will draft."""

import json
from itertools import count

import pytest
from parsel import Selector

from tests.support import html, write_store
from webdir import build
from webdir.analysis.page_reader import PageReader
from webdir.analysis.sections.section import Folded
from webdir.directory.evidence import Evidence, Reason
from webdir.directory.model import Entry, Folder
from webdir.options import Options

BY_TITLE = Evidence(Reason.NO_LIKELIER_PAGE)


def by_title(sites, inputs):
    """Files a page titled "Attend/Venue" under Attend, in Venue.

    After the path, `?` makes it doubtful, `??` a candidate and `+` a translation of the entry before it.
    A page whose title begins with `-` stays unfiled.
    """
    root = Folder("")
    for site in sites:
        with PageReader() as reader:
            stored = reader.read(site, site.pages)
        for node, page in stored.items():
            title = page.title
            if node.url == site.listing.url or title.startswith("-") or node.noindex:
                continue
            folder = root
            for name in title.rstrip("?+").split("/"):
                if not any(child.name == name for child in folder.folders):
                    folder.folders.append(Folder(name))
                folder = next(child for child in folder.folders if child.name == name)
            entry = Entry(node.url, node.site, title, confidence=0.4 if "?" in title else 0.9, evidence=[BY_TITLE])
            if title.endswith("+"):
                folder.entries[-1].folded += (Folded(node.url, title, "translation"),)
            else:
                (folder.candidates if title.endswith("??") else folder.entries).append(entry)
    return root.folders


class Desk:
    def __init__(self, folder):
        self.store, self.output = folder / "crawl.sqlite", folder / "site"
        self.curation, self.report = folder / "curation.toml", folder / "site-review.html"
        self._days = count(1)

    def crawl(self, outcomes=None, **sites):
        """`a={"faq": "FAQ"}` is the site a.test, with a page of that title in its menu. A value may be any answer."""
        started = f"2025-01-{next(self._days):02}T12:00:00.000+00:00"
        outcomes = {f"http://{name}.test/": outcome for name, outcome in (outcomes or {}).items()}
        pages = {f"http://{name}.test/": self._site(name, titles) for name, titles in sites.items()}
        write_store(self.store, pages, started=started, outcomes=outcomes)

    @staticmethod
    def _site(name, titles):
        menu = "".join(f'<li><a href="{path}">{path}</a></li>' for path in titles)
        pages = {"": html(f"Site {name}", body=f"<nav><ul>{menu}</ul></nav>")}
        for path, title in titles.items():
            is_title = isinstance(title, str) and not title.startswith("<html")
            pages[path] = html(title, body=f"<p>Page {len(pages)} of {name}.</p>") if is_title else title
        return pages

    def build(self, curation=None, stores=None, **options):
        if curation is not None:
            self.curation.write_text(curation, encoding="utf-8")
        given = self.curation if self.curation.exists() else None
        self.options = Options(**{"output": self.output, "store": self.store, "curation": given} | options)
        self.directory = build.build_directory(stores or [self.store], self.options)
        return self.tree()

    def published(self):
        return json.loads((self.output / "directory.json").read_text(encoding="utf-8"))

    def folders(self):
        def beneath(folders, above):
            for folder in folders:
                yield above + folder["name"], folder
                yield from beneath(folder["folders"], f"{above}{folder['name']}/")

        return dict(beneath(self.published()["folders"], ""))

    def ids(self):
        return {path: folder["id"] for path, folder in self.folders().items()}

    def tree(self):
        """The published pages by folder, with `a/faq` for http://a.test/faq."""
        return {
            path: [page["url"].removeprefix("http://").replace(".test", "") for page in folder["pages"]]
            for path, folder in self.folders().items()
        }

    def files(self):
        return {str(p.relative_to(self.output)): p.read_bytes() for p in self.output.rglob("*") if p.is_file()}

    def findings(self, section):
        return read_findings(self.report, section)


def read_findings(report, section):
    """For each finding in a section of the report, its text and its lines to paste by their label."""
    items = Selector(report.read_text(encoding="utf-8")).css(f"#{section} .findings > li")
    return [
        (
            item.css(".what").xpath("normalize-space()").get(),
            {fix.css("summary::text").get(): fix.css("pre::text").get() for fix in item.css(".fix")},
        )
        for item in items
    ]


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "draft_folders", by_title)
    return Desk(tmp_path)


@pytest.fixture
def findings(project):
    return lambda section: read_findings(project.folder / "out/site-review.html", section)
