"""The published pages as files: all that works with no script."""

import re
from xml.etree import ElementTree

import pytest

from tests.visitor.directories import HOSTILE, generated, small
from tests.visitor.reading import pages_of, publish, reachable, read, texts
from webdir.analysis.listing import ListedSite, SitePage
from webdir.analysis.sections.section import Folded
from webdir.directory.excerpt import Excerpt
from webdir.directory.model import Directory, Entry, Folder, walk
from webdir.helpers.trees import preorder
from webdir.options import Options
from webdir.page.content import Mark, Text
from webdir.publish.html import answer_pages, write_site, writer
from webdir.publish.html.sample_views import SAMPLE_VIEWS
from webdir.publish.html.views import file_key
from webdir.publish.html.writer import address


def site_page(site, site_id):
    return site / "sites" / f"{file_key(site_id)}.html"


def crawled_urls(directory):
    return {page.url for site in directory.sites for page, _ in preorder(site.tree, lambda page: page.children)}


def test_home_has_top_folders_with_sub_folders_and_counts(site):
    first = read(site / "index.html").css(".tops > li")[0]
    assert texts(first, "h2, p.count") == ["1 Attending", "6 pages · 3 sites"]
    assert texts(first, ".leaders li") == ["Important Dates 2 sites", "Registration 3 sites"]


def test_a_folder_has_a_row_for_each_site_and_names_the_sites_without_one(site):
    page = read(site / "folders/dates.html")
    assert texts(page, ".crumbs a") == ["Folders", "Attending"]
    assert texts(page, ".tree [aria-current]") == ["Important Dates 3"]
    alpha, beta, not_crawled, not_reached = page.css(".row")
    assert texts(alpha, "h3, .title") == ["Alpha", "Key dates", "Wall chart"]
    assert texts(alpha, ".meta .badge") == ["Event", "Academic", "Document"]
    assert texts(alpha, ".snippet, summary, .folded") == [
        "Papers: 3 May",
        "1 translation",
        "日程 Translation · Japanese",
    ]
    assert texts(beta, ".warning") == ["As of 2025-02-01"]
    assert texts(not_reached, "h3, li") == ["Not in the part that was crawled", "Gamma"]
    assert texts(not_crawled, "h3, li") == ["Could not be crawled", "Delta"]


def test_entries_that_are_not_pages_are_marked(site):
    assert texts(read(site / "folders/registration.html"), ".mark") == ["On another site", "Section of a page"]


def test_a_folder_of_only_sub_folders_blames_no_site(site):
    page = read(site / "folders/attending.html")
    assert texts(page, ".subfolders li") == ["1.1 Important Dates 2 sites", "1.2 Registration 3 sites"]
    assert not page.css(".row")


def test_a_parent_folder_does_not_say_none_found_of_sites_in_its_sub_folders(tmp_path):
    directory = small()
    attending = directory.folders[0]
    attending.entries = [attending.folders[0].entries[0]]  # Alpha's dates, which thus stand in two folders
    site = publish(directory, tmp_path)
    page = read(site / "folders/attending.html")
    assert texts(page, ".bar h2") == ["Filed directly here: 1 page from 1 of 4 sites"]
    absent = ["In the sub-folders", "Beta (As of 2025-02-01)", "Gamma", "Could not be crawled", "Delta"]
    assert texts(page, ".absent h3, .absent li") == absent
    assert texts(read(site / "compare/index.html").css("tbody tr")[0], "td") == ["1", "(2)", "?", "(1)"]
    assert texts(read(site / "index.html"), ".tops p.count")[0] == "6 pages · 3 sites"


def test_the_editor_can_confirm_that_a_site_has_no_such_page(tmp_path):
    directory = small()
    directory.sites[3].lacks = ["dates"]
    assert texts(read(publish(directory, tmp_path) / "folders/dates.html").css(".absent")[-1], "h3, li") == [
        "None found",
        "Gamma",
    ]


def test_a_folder_counts_many_absent_sites_and_does_not_list_them(large_site):
    [absent] = read(large_site / "folders/sub-1-1.html").css(".absent")
    assert re.fullmatch(r"None found \d\d sites", " ".join(texts(absent, "h3, li")))


def test_every_folder_accounts_for_each_site_once(tmp_path):
    directory = generated(60, 30, tops=2, subfolders=2)
    for number, listed in enumerate(directory.sites):
        listed.status = "limit" if number % 7 == 0 else "complete"
    for folder in directory.folders[1].folders:
        folder.candidates = [Entry(listed.url, listed.id, "Close") for listed in directory.sites[::5]]
    publish(directory, tmp_path)
    for folder, _ in walk(directory.folders):
        page = read(tmp_path / f"folders/{folder.id}.html")
        counts = [int(re.search(r"(\d+) sites?", row)[1]) for row in texts(page, ".absent")]
        assert sum(counts) + len({entry.site for entry in folder.entries}) == 60
        for row in page.css(".absent:has(header p)"):
            assert len(row.css("li")) == int(texts(row, "header p")[0].split()[0])


def test_none_found_admits_that_a_page_can_be_missed_and_leads_to_the_sites_pages(site):
    row = read(site / "folders/news.html").css(".absent")[-1]
    assert texts(row, "h3") == ["None found"]
    assert "can miss a page" in texts(row, ".note")[0]
    assert (site / "folders" / row.css("a").attrib["href"]).resolve() == site_page(site, "beta.test/~lab")
    assert "– None found, though one can be missed" in texts(read(site / "compare/index.html"), ".legend li")


@pytest.mark.parametrize(
    ("lacks", "heading", "sign"), [([], "May have such a page", "?"), (["news"], "None found", "–")]
)
def test_none_found_is_not_said_of_a_site_with_a_page_that_came_close(tmp_path, lacks, heading, sign):
    directory = small()
    beta, news = directory.sites[1], directory.folders[1]
    beta.lacks = lacks
    news.candidates = [Entry(f"{beta.url}member", beta.id, "Members")]
    directory.folders[1] = Folder("Reading", "reading", folders=[news])
    publish(directory, tmp_path)
    [row] = read(tmp_path / "folders/news.html").xpath("//section[.//li/a='Beta']")
    assert texts(row, "h3") == [heading]
    assert bool(row.css(".note")) is not bool(lacks)
    compare = read(tmp_path / "compare/index.html")
    assert [texts(line, "td")[1] for line in compare.css("tbody tr")[3:5]] == [sign, sign]  # and in the folder above
    assert ("? May have such a page" in texts(compare, ".legend li")) is not bool(lacks)


def test_a_doubtful_entry_says_that_it_is(tmp_path):
    directory = small()
    for entry, confidence in zip(directory.folders[0].folders[0].entries, (0.5, 0.49, None), strict=True):
        entry.confidence = confidence
    page = read(publish(directory, tmp_path) / "folders/dates.html")
    assert [texts(entry, ".doubt") for entry in page.css(".entry")] == [[], ["May not belong here"], []]


def test_a_copy_is_not_counted_as_a_page_beneath(tmp_path):
    directory = small()
    entry = directory.folders[0].folders[0].entries[0]
    entry.folded += [Folded(f"{entry.url}-2", "Key dates", "duplicate"), Folded(f"{entry.url}/1", "May", "item")]
    page = read(publish(directory, tmp_path) / "folders/dates.html")
    assert texts(page, "summary") == ["1 translation · 1 other version · 1 page beneath"]


def test_only_a_folder_with_a_successor_is_said_to_have_moved(tmp_path):
    former = ["sites/gone-test-12345678.html", "folders/dates.2.html", "folders/dropped.html"]
    write_site(small(), tmp_path, Options(), former)
    assert texts(read(tmp_path / "folders/deadlines.html"), "#page h1") == ["This folder has moved"]
    assert [texts(read(tmp_path / path), "#page h1") for path in former] == [["This page is no longer here"]] * 3


def test_each_dimension_has_every_page_once_and_says_that_it_can_be_wrong(site):
    page = read(site / "browse/index.html")
    assert texts(page, ".lede")[0].startswith("Every page three times")
    assert [sum(map(int, texts(column, ".count"))) for column in page.css(".columns section")] == [43] * 3
    assert all("It can be wrong." in texts(read(file), "#page")[0] for file in site.glob("browse/*.html"))


def test_compare_marks_other_hosts_and_says_each_cell_in_words(site):
    row = read(site / "compare/index.html").css("tbody tr")[2]
    assert row.css("td [aria-label]::attr(aria-label)").getall() == [
        "Alpha: Sign up · 1 page",
        "Beta: Tickets (On another site) · 1 page",
        "Could not be crawled",
        "Gamma: Register (Section of a page) · 1 page",
    ]
    assert row.css(".external a::attr(href)").getall() == ["https://tickets.test/beta"]


def test_a_site_of_many_leads_to_its_own_part_of_compare(large_site):
    assert len(read(large_site / "compare/index.html").css(".groups a")) == 5
    page = read(site_page(large_site, "www77.example.org/faculty"))
    part = read(large_site / "sites" / page.css(".note a").attrib["href"])
    assert texts(page, "h1")[0] in texts(part, "thead a")


def test_a_site_of_many_can_be_found_by_name_in_the_answers(tmp_path, monkeypatch):
    monkeypatch.setattr(answer_pages, "MAX_SITES_PER_PAGE", 1)
    write_site(small(), tmp_path, Options(), extra_views=SAMPLE_VIEWS)
    link = read(tmp_path / "answers/index.html").css(".groups a")[3]
    assert texts(link, "a") == ["Gamma – Gamma"]
    assert texts(read(tmp_path / "answers" / link.attrib["href"]), "tbody th") == ["Gamma"]


def test_the_categories_say_why_their_total_is_not_the_footers(site):
    page = read(site / "browse/index.html")
    assert sum(map(int, texts(page.css(".columns section")[0], ".count"))) == 43
    assert texts(page, ".note")[0].startswith("That is 43 in all: the 40 pages that were crawled, and 3 filed links")
    assert "40 pages" in texts(page, "footer")[0]


def test_an_entry_shows_its_table_or_the_editors_note(tmp_path):
    directory = small()
    first, second, _ = directory.folders[0].folders[0].entries
    extended = Text("1 May 3 May", (Mark("struck", 0, 5),))
    first.excerpt = Excerpt([[Text("Papers"), extended]], [Text(), Text("Due")], has_more=True)
    second.snippet, second.note = "A chart.", "Print it."
    row = read(publish(directory, tmp_path) / "folders/dates.html").css(".row")[0]
    assert texts(row, "th, tbody td, del, .snippet small") == [
        "Due",
        "Papers",
        "1 May 3 May",
        "1 May",
        "… More on the page",
    ]
    assert texts(row, "p.snippet, .entry-note") == ["Print it."]


def test_a_title_with_an_apostrophe_stands_once_in_the_home_pages(tmp_path):
    assert texts(read(publish(small(), tmp_path, title="Ann's & Bo's") / "index.html"), "title") == ["Ann's & Bo's"]


def test_a_base_url_is_escaped_and_a_redirect_names_its_target_as_canonical(tmp_path):
    publish(small(), tmp_path, base_url="https://例え.test/一覧")
    base = "https://xn--r8jz45g.test/%E4%B8%80%E8%A6%A7/"
    assert f"<loc>{base}index.html</loc>" in (tmp_path / "sitemap.xml").read_text(encoding="ascii")
    canonical = read(tmp_path / "folders/deadlines.html").css("[rel=canonical]").attrib["href"]
    assert canonical == f"{base}folders/dates.html"


def test_a_further_view_gets_its_place_in_the_navigation(tmp_path):
    def write_answers(catalog, writer):
        writer.pages("sites.html", "answers/index.html", [catalog.sites])

    write_site(small(), tmp_path, Options(), extra_views={"answers": write_answers})
    page = read(tmp_path / "answers/index.html")
    assert texts(page, ".masthead nav a") == ["Folders", "Compare", "Answers", "Sites", "Categories"]
    assert texts(page, "[aria-current]") == ["Answers"]


def test_what_a_row_leaves_out_is_one_click_away(site):
    more = read(site / "folders/news.html").css(".row .more")
    assert texts(more, "a") == ["20 more"]
    assert len(read(site / "folders" / more.attrib["href"]).css(".folded")) == 30


def test_compare_tells_none_found_from_not_crawled(site):
    page = read(site / "compare/index.html")
    rows = {texts(row, "th")[0]: row for row in page.css("tbody tr")}
    assert [name.css("::text").get() for name in page.css("thead a")] == ["Alpha", "Beta", "Delta", "Gamma"]
    dates = rows["1.1 Important Dates"]
    assert texts(dates, "td") == ["2", "1", "?", "?"]
    assert dates.css("td a::attr(href)").getall() == ["https://alpha.test/dates", "https://beta.test/~lab/nittei"]
    assert texts(rows["1 Attending"], "td") == ["(3)", "(2)", "?", "(1)"]
    assert texts(rows["2 News"], "td") == ["1", "–", "?", "?"]


def test_compare_counts_every_entry_of_a_hundred_sites(large_site):
    pages = [read(file) for file in large_site.glob("compare/*.html")]
    assert [len(page.css("thead a")) for page in pages] == [20] * 5
    assert sum(int(count) for page in pages for count in texts(page, "td a")) == 100 * 6


def test_a_site_page_nests_its_tree(site):
    page = read(site_page(site, "alpha.test"))
    assert len(page.css(".outline > li > details > ul > li")) == 5
    assert len(page.xpath("//ul[@class='outline']//li[a='News']/details/ul/li")) == 30
    assert texts(read(site_page(site, "delta.test")), ".notice")[0].startswith("This site could not be crawled")


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("index", [["Article 30", "Event 2", "Type unknown 11"], ["Academic 2", "Non-profit 1", "Sphere unknown 40"]]),
        ("waterfall", [["Article 30", "Event 2"], ["Non-profit 1"], ["Technology unknown 10"]]),
        ("levels", [["Sphere unknown 30"], ["Academic 2"]]),
    ],
)
def test_browsing_by_category(site, file, expected):
    sections = read(site / f"browse/{file}.html").css(".columns section")
    assert [texts(section, "li") for section in sections[: len(expected)]] == expected


def test_every_page_and_file_can_be_reached_by_relative_links(large_site):
    files, outside = reachable(large_site)
    assert outside == crawled_urls(generated(100, 60, tops=3, subfolders=4))
    assert set(large_site.rglob("*.html")) <= files


def test_paging_loses_and_repeats_no_site(large_site):
    pages = list(pages_of(large_site / "folders/top-0.html"))
    names = [name for page in pages for name in texts(page, ".row h3")]
    assert len(pages) > 1
    assert len(names) == len(set(names)) == 100


def test_very_deep_and_very_wide_trees(tmp_path):
    home = last = SitePage("https://a.test/", "Home")
    top = bottom = Folder("Top", "top")
    for number in range(1200):
        last.children.append(last := SitePage(f"https://a.test/deep/{number}", "Next"))
        home.children.append(SitePage(f"https://a.test/wide/{number}", "Post"))
    for number in range(300):
        bottom.folders.append(bottom := Folder("Deeper", f"deep-{number}"))
        top.folders.append(Folder("Wider", f"wide-{number}"))
    directory = Directory("anchor", [ListedSite("a.test", "A", home.url, tree=[home])], [top])
    publish(directory, tmp_path)
    files, outside = reachable(tmp_path)
    assert outside == crawled_urls(directory)
    assert len([file for file in files if file.parent.name == "folders"]) >= 601
    deepest = read(tmp_path / "folders/deep-299.html")
    assert len(deepest.css(".crumbs li")) < 10
    assert len(deepest.css(".tree li")) < 60
    assert texts(deepest, ".tree [aria-current]") == ["Deeper 0"]


def test_a_folder_page_weighs_under_100_kb_with_all_it_loads_at_100_000_pages(tmp_path):
    publish(generated(1000, 100), tmp_path)
    page = read(tmp_path / "folders/top-0.html")
    loaded = page.css("script::attr(src), link::attr(href)").getall()
    assets = sum((tmp_path / "folders" / path).stat().st_size for path in loaded)
    assert assets + max(file.stat().st_size for file in tmp_path.glob("folders/*")) < 100_000


def test_long_urls_and_titles_do_not_make_a_folder_heavy(tmp_path):
    directory = generated(40, 10, tops=1, subfolders=0)
    for site in directory.sites:
        urls = [f"https://{site.id}/{number}".ljust(2000, "x") for number in range(20)]
        folded = [Folded(url, "長" * 300, "item") for url in urls]
        directory.folders[0].entries += [Entry(url, site.id, "長" * 300, folded=folded) for url in urls[:8]]
    assert max(file.stat().st_size for file in publish(directory, tmp_path).glob("folders/*")) < 70_000


def test_crawled_text_stays_text(site):
    assert texts(read(site / "folders/con_.html"), ".title, .snippet, .lede") == [HOSTILE] * 3
    assert not [file for file in site.rglob("*.html") if read(file).css("img, body script")]


def test_only_web_urls_become_links(tmp_path):
    directory = small()
    directory.folders[1].entries.append(Entry("javascript:alert(1)", "alpha.test", "Run", "external"))
    publish(directory, tmp_path)
    assert not [file for file in tmp_path.rglob("*.html") if read(file).css("[href^=javascript]")]
    assert not [file for file in tmp_path.glob("search/**/*.js") if b"javascript:" in file.read_bytes()]


def test_candidates_are_not_published(site):
    assert not [file for file in site.rglob("*.*") if b"doubtful" in file.read_bytes()]


def test_site_ids_become_safe_and_distinct_file_names():
    ids = ["a.test/x", "a.test/X", "a.test/x.", "a.test-x", "../..", "例え.test/研究", "con", "a.test/" + "x" * 500]
    keys = [file_key(site_id) for site_id in ids]
    assert len(set(keys)) == len(ids)
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9-]{9,56}", key) for key in keys)
    assert file_key("alpha.test") == "alpha-test-68e21058"  # visitors' bookmarks depend on it


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://www.a.test/", "a.test"),
        ("http://a.test/%E7%A0%94%E7%A9%B6/", "a.test/研究"),
        ("http://a.test/?q=%8C%A4%8B%86", "a.test/?q=%8C%A4%8B%86"),
        ("http://a.test/%E2%80%AEfdp.exe", "a.test/%E2%80%AEfdp.exe"),
    ],
)
def test_addresses_are_shown_as_people_read_them(url, shown):
    assert address(url) == shown


def test_the_same_directory_gives_the_same_bytes(site, tmp_path):
    def contents(folder):
        return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.*")}

    assert contents(publish(small(), tmp_path)) == contents(site)


def test_a_directory_without_folders_still_leads_to_every_page(tmp_path):
    directory = Directory("purpose", small().sites, [])
    assert reachable(publish(directory, tmp_path))[1] >= crawled_urls(directory)


@pytest.mark.parametrize("limit", [50_000, 7])
def test_a_base_url_gives_a_sitemap_of_all_but_the_redirects(site, tmp_path, monkeypatch, limit):
    monkeypatch.setattr(writer, "MAX_SITEMAP_URLS", limit)
    publish(small(), tmp_path, base_url="https://portal.test/a&b")
    base = "https://portal.test/a&b/"

    def listed(name):
        root = ElementTree.parse(tmp_path / name).getroot()
        paths = [loc.text.removeprefix(base) for loc in root.iterfind(".//{*}loc")]
        assert len(paths) <= limit
        return [path for part in paths for path in listed(part)] if root.tag.endswith("sitemapindex") else paths

    pages = {file.relative_to(tmp_path).as_posix() for file in tmp_path.rglob("*.html")}
    assert sorted(listed("sitemap.xml")) == sorted(pages - {"folders/deadlines.html"})
    assert read(tmp_path / "index.html").css("[rel=canonical]").attrib["href"] == f"{base}index.html"
    assert not (site / "sitemap.xml").exists()
