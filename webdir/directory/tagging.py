"""What is added to each entry, whichever method or rule placed it: its categories and its other addresses."""

from collections.abc import Sequence
from dataclasses import replace

from webdir.analysis.summary import SiteSummary
from webdir.categories import RuleBase
from webdir.directory.model import Entry, Folder, with_entries


def tagged(folders: list[Folder], sites: Sequence[SiteSummary], rules: RuleBase) -> list[Folder]:
    pages = {page.url: page for site in sites for page in site.pages}
    categories = {url: page.categories for url, page in pages.items()}

    def aliases(url: str) -> list[str]:
        page = pages.get(url)
        return [key for key in page.keys if key != page.key] if page else []

    def tagged_entry(entry: Entry) -> Entry:
        if entry.url not in categories:  # a document, another host or a part of a page
            categories[entry.url] = rules.categorize(entry.url, title=entry.title).as_dict()
        folded = [replace(page, aliases=aliases(page.url)) for page in entry.folded]
        return replace(entry, categories=categories[entry.url], aliases=aliases(entry.url), folded=folded)

    return with_entries(folders, lambda folder: [tagged_entry(entry) for entry in folder.entries])
