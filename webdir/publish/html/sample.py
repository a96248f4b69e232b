"""A small directory with one of everything, on which to try the user's templates."""

from webdir.analysis.listing import ListedSite, SitePage
from webdir.analysis.sections.section import Folded
from webdir.directory.model import Directory, Entry, Folder


def sample_directory() -> Directory:
    categories: dict[str, str | None] = {"bibliographic": "listing", "sphere": "academic", "technological": None}
    home, news = "https://a.example/", "https://a.example/news/"
    posts = [Folded(f"{news}{number}", "Post", "item") for number in range(20)]
    tree = [SitePage(home, "A", children=[SitePage(news, "News", categories)])]
    sites = [
        ListedSite("a.example", "A", home, crawled="2000-01-01", pages=2, tree=tree),
        ListedSite("b.example", "B", "https://b.example/", "stale", "down", "2000-01-01"),
        ListedSite("c.example", "C", "https://c.example/", "limit", "cut off", "2000-01-01"),
        ListedSite("d.example", "D", "https://d.example/", "failed", "down"),
    ]
    folded = [Folded(f"{news}ja", "お知らせ", "translation", "ja"), *posts]
    entries = [
        Entry(news, "a.example", "News", folded=folded, snippet="A line.", categories=categories),
        Entry(f"{home}news.pdf", "a.example", "Newsletter", "document"),
    ]
    inner = Folder("News", "news", entries, description="What is new.", synonyms=["Updates"])
    return Directory("purpose", sites, [Folder("About", "about", folders=[inner])], {"updates": "news"})
