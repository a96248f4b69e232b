"""speed_sites.py STORE SITES PAGES: write a store of generated sites. The same arguments give the same store.

A site has a drop-down menu and a footer on every page. It picks its sections from those below and words each in its own
way, adds some that no other site has, and fills up with posts, people and reports whose titles follow Zipf's law. Those
link to their neighbours, and are listed twenty to an index page. Every fifth site is Japanese, and every fourth keeps
its menu pages in one folder. A page has some 3,000 characters of text under one to five headings.
"""

import hashlib
import random
import sys
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate, product
from pathlib import Path

from webdir.extract.document import EXTRACTOR_VERSION
from webdir.page import Link, Page
from webdir.page.content import Block, Content, Line, Passage, Text
from webdir.sites.lists import read_site_list
from webdir.store.database import Store
from webdir.store.records import Fetch

TIME = "2025-01-01T00:00:00.000+00:00"
PER_INDEX = 20
BODIES = 30_000
"""Passages draw on this many for each language, since wording a million pages anew would take longer than the build."""

# Each line is a heading and its sections, as "slug=wording/wording/Japanese". A star marks a section that lists items.
MENUS = """
about=About/About Us/Who We Are/概要, history=History/Our Story/沿革, mission=Mission/Mission and Values/理念,
 contact=Contact/Contact Us/Get in Touch/お問い合わせ, access=Directions/Visit Us/Maps and Directions/アクセス,
 jobs=Jobs/Careers/Open Positions/採用情報, giving=Giving/Donate/Support Us/ご寄付
people=People/Our Team/Directory/メンバー, *faculty=Faculty/Academic Staff/教員紹介, staff=Staff/Administration/職員,
 *students=Students/Graduate Students/学生, alumni=Alumni/Former Members/卒業生
research=Research/Our Research/研究, *projects=Projects/Research Projects/Current Work/研究プロジェクト,
 *publications=Publications/Papers/Selected Publications/研究業績, facilities=Facilities/Equipment/設備,
 software=Software/Code and Data/Downloads/ソフトウェア, partners=Partners/Collaborators/Sponsors/共同研究
study=Study/Academics/Education/教育, admissions=Admissions/How to Apply/Apply/入試情報, *courses=Courses/Teaching/講義,
 fees=Tuition and Fees/Costs/学費, funding=Scholarships/Financial Aid/Funding/奨学金,
 faq=FAQ/Common Questions/よくある質問
media=News and Events/What's On/Newsroom/広報, *news=News/Latest News/Announcements/お知らせ,
 *events=Events/Seminars/Calendar/イベント, gallery=Gallery/Photos/写真, press=Press/In the Media/報道
"""
FOOTER = "privacy=Privacy/Privacy Policy/個人情報保護方針, terms=Legal/利用規約, map=Site Map/サイトマップ"

_SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvz" for vowel in "aeiou"]
_KANJI_WORDS = "情報 環境 都市 材料 生命 地域 言語 計算 画像 制御 海洋 文化 経済 医療 解析 設計 評価 観測 理論"


class Language:
    def __init__(self, code: str, words: list[str], glue: list[str], space: str) -> None:
        self.code, self._words, self._glue, self._space = code, words, glue, space
        random.Random(0).shuffle(words)
        # The head of the curve is left to the words of grammar, as it is in real text.
        self._weights = list(accumulate(1 / rank for rank in range(10, len(words) + 10)))
        self._bodies: dict[int, list[Block]] = {}

    def phrase(self, rng: random.Random, least: int, most: int) -> str:
        words = rng.choices(self._words, cum_weights=self._weights, k=rng.randint(least, most))
        for place in range(2, len(words), 3):
            words[place] = rng.choice(self._glue) + self._space + words[place]
        return self._space.join(words).capitalize()

    def body(self, rng: random.Random) -> list[Block]:
        number = rng.randrange(BODIES)
        if number not in self._bodies:
            own = random.Random(number)
            self._bodies[number] = [Line(self.phrase(own, 20, 80) + ".") for _ in range(own.randint(1, 5))]
        return self._bodies[number]

    def wording(self, rng: random.Random, choices: str) -> str:
        *english, japanese = choices.split("/")
        return japanese if self.code == "ja" else rng.choice(english)


@cache
def _languages() -> tuple[Language, Language]:
    english = random.Random(0).sample(["".join(parts) for parts in product(_SYLLABLES, repeat=3)], 20_000)
    katakana = ["".join(parts) + "ル" for parts in product("カキクケコサシスセソタテトナミラリ", repeat=3)]
    return (
        Language("en", english, ["of", "and", "for", "in", "the"], " "),
        Language("ja", katakana + _KANJI_WORDS.split() * 40, ["の", "と", "における", "による"], ""),
    )


@dataclass
class Draft:
    url: str
    label: str
    trail: list["Draft"]
    """The pages above it, from the start page down."""
    links: list[Link] = field(default_factory=list)

    def link(self, text: str = "", **place: object) -> Link:
        return Link(self.url, text or self.label, **place)


class GeneratedSite:
    def __init__(self, number: int, size: int, language: Language) -> None:
        self.url = f"http://site{number}.example/"
        self._rng, self._language, self._is_flat = random.Random(number), language, number % 4 == 3
        self._paging = ("/page/{}/", "/?page={}", "/list{}.html")[number % 3]
        self._name = language.phrase(self._rng, 2, 3)
        self._home = Draft(self.url, self._say("Home/ホーム"), [])
        self._drafts = [self._home]
        self._menu = [self._home.link(self._name, region="menu"), self._home.link(region="menu")]
        listings = [
            listing for line in MENUS.replace(",\n", ",").strip().split("\n") for listing in self._add_menu(line)
        ]
        self._footer = [self._add_section(entry, self._home).link(region="footer") for entry in FOOTER.split(", ")]
        shares = [self._rng.random() ** 2 + 0.02 for _ in listings]
        room = max(0, size - len(self._drafts))
        ends = [round(room * share / sum(shares)) for share in accumulate(shares)]
        for listing, start, end in zip(listings, [0, *ends], ends, strict=False):
            self._add_items(listing, end - start)

    def _say(self, choices: str) -> str:
        return self._language.wording(self._rng, choices)

    def _add(self, url: str, label: str, parent: Draft) -> Draft:
        self._drafts.append(Draft(url, label, [*parent.trail, parent]))
        return self._drafts[-1]

    def _add_section(self, entry: str, parent: Draft) -> Draft:
        slug, _, choices = entry.lstrip("*").partition("=")
        return self._add(
            f"{self.url}{slug}.html" if self._is_flat else f"{parent.url}{slug}/", self._say(choices), parent
        )

    def _add_menu(self, line: str) -> list[Draft]:
        """Returns the sections that list items."""
        first, *entries = line.split(", ")
        heading = self._add_section(first, self._home)
        self._menu.append(heading.link(region="menu"))
        entries = [entry for entry in entries if self._rng.random() < 0.8 or entry.startswith("*news")]
        for number in range(self._rng.randint(0, 3)):
            own = self._language.phrase(self._rng, 1, 3)
            entries.append(f"{first[:3]}{number}={own}/{own}")
        sections = {entry: self._add_section(entry, heading) for entry in entries}
        self._menu += [section.link(region="menu", menu=(heading.label,)) for section in sections.values()]
        heading.links += [section.link(html_list=1) for section in sections.values()]
        return [section for entry, section in sections.items() if entry.startswith("*")]

    def _add_items(self, listing: Draft, count: int) -> None:
        folder = listing.url.removesuffix(".html").rstrip("/")
        index, items = listing, []
        for number in range(1, count + 1):
            if number % (PER_INDEX + 1) == 0:
                older = self._add(folder + self._paging.format(number // PER_INDEX + 1), listing.label, listing)
                index.links.append(older.link(self._say("Older posts/Next/次へ")))
                index = older
                continue
            item = self._add(f"{folder}/{number}/", self._language.phrase(self._rng, 2, 7), listing)
            index.links += [item.link(html_list=1), item.link(self._say("Read more/続きを読む"), html_list=1)]
            if items:
                items[-1].links.append(item.link())
                item.links += [items[-1].link(), self._rng.choice(items).link(html_list=1)]
                item.links.append(self._rng.choice(self._drafts).link(self._language.phrase(self._rng, 1, 4)))
            if self._rng.random() < 0.3:
                item.links.append(Link(f"{item.url}paper.pdf", "PDF", "document"))
                item.links.append(Link(f"https://elsewhere.example/{self._rng.getrandbits(32)}", "DOI", "external"))
            items.append(item)
        self._home.links += [item.link(html_list=1) for item in items[:3]]

    def pages(self, site_id: str) -> list[Page]:
        return [self._page(draft, site_id) for draft in self._drafts]

    def _page(self, draft: Draft, site_id: str) -> Page:
        passages = [self._passage(draft.label, ())]
        for _ in range(self._rng.randint(0, 4)):
            passages.append(self._passage(self._language.phrase(self._rng, 1, 4), (draft.label,)))
        text = "\n".join(f"{passage.heading.text}\n{passage.text}" for passage in passages)
        crumbs = [above.link(region="breadcrumb") for above in draft.trail]
        page = Page(
            url=draft.url,
            site=site_id,
            title=f"{draft.label} | {self._name}" if draft.trail else self._name,
            headings=[passage.heading.text for passage in passages],
            language=self._language.code,
            breadcrumbs=[each.label for each in (*draft.trail, draft)],
            text=text[:2000],
            content_hash=hashlib.blake2b(draft.url.encode(), digest_size=16).hexdigest(),
            size=8000 + len(text),
            links=[*self._menu, *crumbs, *draft.links, *self._footer],
        )
        page.content = Content(passages)
        return page

    def _passage(self, heading: str, above: tuple[str, ...]) -> Passage:
        return Passage(Text(heading), self._language.body(self._rng), above)


def write_store(path: Path, numbers: range, pages: int, time: str = TIME) -> None:
    """Add a run of each of the sites with these numbers, of `pages` pages or, if that is more, of its menu's."""
    english, japanese = _languages()
    listed = []
    with Store(path, create=True) as store:
        for number in numbers:
            generated = GeneratedSite(number, pages, japanese if number % 5 == 4 else english)
            listed += read_site_list(generated.url)
            run = store.start_run(listed[-1], EXTRACTOR_VERSION, time)
            for page in generated.pages(listed[-1].id):
                store.add(run, Fetch(page.url, 200, time), page)
            run.finished, run.outcome, run.closed = time, "complete", True
            store.save_runs([run])
        store.list_sites(listed, keep_others=True)


if __name__ == "__main__":
    write_store(Path(sys.argv[1]), range(int(sys.argv[2])), int(sys.argv[3]))
