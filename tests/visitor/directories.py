"""Directories to publish, made with no crawl."""

import random

from webdir.analysis.listing import ListedSite, SitePage
from webdir.analysis.sections.section import Folded
from webdir.directory.model import Directory, Entry, Folder, walk

HOSTILE = '<img src=x onerror="window.ran=1"></script>&amp; {{ 7 * 7 }}'
PATH_WORDS = ["annual", "report", "seminar", "library", "research", "student", "open", "data", "policy", "summer"]
WORDS = [*PATH_WORDS, "grant", "award", "研究", "報告", "講演会"]
KINDS = [
    {"bibliographic": kind, "sphere": sphere, "technological": technology}
    for kind in ("article/news", "event", "paper", "people-list", None)
    for sphere in ("academic", "non-profit", None)
    for technology in ("script", None, None)
]


def small():
    """Four sites that between them have every status, kind of entry and reason to fold."""
    event = {"bibliographic": "event", "sphere": "academic", "technological": None}
    form = {"bibliographic": None, "sphere": "non-profit", "technological": "form"}
    a, b, c = "https://alpha.test/", "https://beta.test/~lab/", "https://gamma.test/"
    posts = [SitePage(f"{a}news/{n}", f"Bulletin {n}", {"bibliographic": "article/news"}) for n in range(30)]
    alpha = [
        SitePage(f"{a}dates", "Key dates", event, labels=["Mark your diary"]),
        SitePage(f"{a}register", "Sign up", form),
        SitePage(f"{a}news/", "News", children=posts),
        SitePage(f"{a}caf%C3%A9", "Café Zürich"),
        SitePage(f"{a}odd", HOSTILE, labels=[HOSTILE]),
    ]
    beta = [SitePage(f"{b}nittei", "重要な日程", event), SitePage(f"{b}member", "研究室のメンバー")]
    sites = [
        ListedSite("alpha.test", "Alpha", a, crawled="2025-03-01", pages=36, tree=[SitePage(a, "Alpha", {}, alpha)]),
        ListedSite("beta.test/~lab", "Beta", b, "stale", "503", "2025-02-01", 3, tree=[SitePage(b, "Beta", {}, beta)]),
        ListedSite("delta.test", "Delta", "https://delta.test/", "failed", "HTTP 403"),
        ListedSite("gamma.test", "Gamma", c, "limit", "limit", "2025-03-01", 1, tree=[SitePage(c, "Gamma")]),
    ]
    japanese = [Folded(f"{a}ja/dates", "日程", "translation", "ja")]
    dates = [
        Entry(f"{a}dates", "alpha.test", "Key dates", folded=japanese, snippet="Papers: 3 May", categories=event),
        Entry(f"{a}dates.pdf", "alpha.test", "Wall chart", "document"),
        Entry(f"{b}nittei", "beta.test/~lab", "重要な日程", categories=event),
    ]
    registration = [
        Entry(f"{a}register", "alpha.test", "Sign up", categories=form),
        Entry("https://tickets.test/beta", "beta.test/~lab", "Tickets", "external"),
        Entry(f"{c}#register", "gamma.test", "Register", "section"),
    ]
    news = Entry(f"{a}news/", "alpha.test", "News", folded=[Folded(post.url, post.title, "item") for post in posts])
    doubtful = Entry(f"{a}doubtful", "alpha.test", "A doubtful candidate")
    attending = [
        Folder("Important Dates", "dates", dates, synonyms=["Deadlines", "締め切り"], candidates=[doubtful]),
        Folder("Registration", "registration", registration, description="How to take part."),
    ]
    folders = [
        Folder("Attending", "attending", folders=attending),
        Folder("News", "news", [news]),
        Folder(HOSTILE, "con", [Entry(f"{a}odd", "alpha.test", HOSTILE, snippet=HOSTILE)], description=HOSTILE),
    ]
    return Directory("purpose", sites, folders, {"deadlines": "dates"})


def generated(site_count, pages_per_site, tops=10, subfolders=14):
    """Each site files up to a tenth of its pages, and folds its posts beneath the first few of those."""
    rng = random.Random(1)

    def title():
        return " ".join(rng.choices(WORDS, k=rng.randint(2, 7))).capitalize()

    folders = [
        Folder(title(), f"top-{top}", folders=[Folder(title(), f"sub-{top}-{sub}") for sub in range(subfolders)])
        for top in range(tops)
    ]
    every = [folder for folder, _ in walk(folders)]
    sites = []
    for number in range(site_count):
        site_id = f"www{number}.example.org/faculty"
        pages = [
            SitePage(f"https://{site_id}/{rng.choice(PATH_WORDS)}/page-{n}.html", title(), rng.choice(KINDS))
            for n in range(pages_per_site)
        ]
        home, sections, posts = pages[0], pages[1 : pages_per_site // 10 + 1], pages[pages_per_site // 10 + 1 :]
        home.children = sections
        for post in posts:
            rng.choice(sections[:5]).children.append(post)
        # Every site has a page in the first folder, which is therefore the heaviest.
        for folder, page in zip([every[0], *rng.choices(every, k=len(sections) - 1)], sections, strict=True):
            folded = [Folded(post.url, post.title, "item") for post in page.children]
            snippet = " ".join(rng.choices(WORDS, k=36))
            entry = Entry(page.url, site_id, page.title, folded=folded, snippet=snippet, categories=page.categories)
            folder.entries.append(entry)
        name = f"Faculty of {rng.choice(WORDS).capitalize()} {number}"
        sites.append(ListedSite(site_id, name, home.url, crawled="2025-03-01", pages=len(pages), tree=[home]))
    return Directory("purpose", sites, folders)
