"""The add-on in someone else's project."""

import json

import pytest

from tests.support import html, site_list

pytestmark = pytest.mark.slow


def lines(path):
    return sorted(path.read_text().splitlines())


def products(host, urls, *arguments):
    return host.run("scrapy", "crawl", "products", "-a", f"urls={urls}", "-O", "items.jsonl", *arguments)


def test_the_host_gets_the_spider_and_its_settings_and_pipelines_still_apply(host, meetings):
    result = host.run("scrapy", "crawl", "directory", "-a", f"sites={meetings.sites}", "-O", "items.jsonl").check()
    assert {request.headers["User-Agent"] for request in meetings.requests} == {"shopbot"}
    assert meetings.requests[0].path == "/robots.txt"
    assert lines(host.folder / "items.jsonl") == []  # its pipeline drops them, but after they are stored
    assert [len(crawl.pages) for crawl in host.crawled().values()] == [4] * 4
    assert "Venue" in json.dumps(host.directory()["folders"])
    assert "Published" in result.stdout


def test_a_pipeline_placed_before_the_store_can_drop_and_replace_pages(host, meetings):
    host.write(
        "shop/pipelines.py",
        "import dataclasses, scrapy\n"
        "class Prices:\n"
        "    def process_item(self, page):\n"
        "        if page.title == 'Venue': raise scrapy.exceptions.DropItem('no', log_level='DEBUG')\n"
        "        return dataclasses.replace(page, title=page.title.upper())\n",
    )
    pipelines = json.dumps({"shop.pipelines.Prices": 300, "webdir.pipelines.store.StorePipeline": 400})
    settings = ("-s", f"ITEM_PIPELINES={pipelines}", "-s", "WEBDIR_PARALLEL_SITES=1")
    host.run("scrapy", "crawl", "directory", "-a", f"sites={meetings.sites}", *settings).check()
    titles = [page.title for page in host.crawled()[f"{meetings.host}/d"].pages]
    assert titles == ["MEETING D", "PROGRAM", "REGISTRATION"]


def test_other_spiders_run_as_they_do_without_the_add_on(host, meetings):
    seen = []
    for addons in ("{}", '{"webdir.Addon": 500}'):
        products(host, meetings.sites, "-s", f"ADDONS={addons}").check()
        seen.append(json.loads((host.folder / "seen.json").read_text()))
    without, with_it = (run["settings"] for run in seen)
    assert {name for name in with_it if with_it[name] != without.get(name)} == {"ADDONS", "SPIDER_MODULES"}
    assert not {"scipy", "fugashi", "jinja2", "playwright", "redis"} & set(seen[1]["modules"])
    assert not (host.folder / "out").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        ["directory", "-a", "sites=ftp://a.test/"],
        ["products", "-a", "urls=", "-s", "WEBDIR_FEED=1", "-s", "WEBDIR_SITES=ftp://a.test/"],
    ],
)
def test_bad_input_is_one_line(host, arguments):
    assert "'ftp://a.test/' is not an http or https URL" in host.run("scrapy", "crawl", *arguments).error()


def test_one_setting_makes_a_spider_feed_a_directory_and_changes_nothing_else(host, meetings):
    products(host, meetings.sites).check()
    alone = json.loads((host.folder / "seen.json").read_text())
    items, paths = lines(host.folder / "items.jsonl"), sorted(meetings.paths())
    meetings.requests.clear()
    products(host, meetings.sites, "-s", "WEBDIR_FEED=1").check()
    assert lines(host.folder / "items.jsonl") == items
    assert sorted(request.path for request in meetings.requests) == paths
    feeding = json.loads((host.folder / "seen.json").read_text())
    assert (feeding["filtered"], feeding["signals"]) == (alone["filtered"], alone["signals"])

    fed = host.directory()
    host.crawl(meetings.sites, "--store", "own.sqlite").check()
    assert fed["folders"] == host.directory()["folders"] != []
    assert fed["sites"] == host.directory()["sites"]


def test_a_feeding_spider_makes_a_site_of_each_other_host_unless_sites_are_named(host, serve):
    server = serve(
        {"http://a.test/": html("A", "http://b.test/x/y", "http://gone.test/"), "http://b.test/x/y": html("B")}
    )
    products(host.proxy(server), "http://a.test/", "-s", "WEBDIR_FEED=1").check()
    assert [site["id"] for site in host.directory()["sites"]] == ["a.test", "b.test"]

    host.write("sites.toml", site_list({"start": "b.test/x/", "name": "Bee"}))
    products(host, "http://a.test/", "-s", "WEBDIR_FEED=1", "-s", "WEBDIR_SITES=sites.toml").check()
    assert [site["name"] for site in host.directory()["sites"]] == ["Bee"]


def test_a_feeding_spider_that_is_paused_publishes_only_when_it_has_resumed(host, meetings):
    settings = ["WEBDIR_FEED=1", "JOBDIR=job", "CONCURRENT_REQUESTS=1"]
    arguments = [part for setting in settings for part in ("-s", setting)]
    paused = products(host, meetings.sites, *arguments, "-s", "CLOSESPIDER_ITEMCOUNT=6")
    assert "cut short" in paused.stderr
    assert not host.output.exists()
    products(host, meetings.sites, *arguments).check()
    assert [len(crawl.pages) for crawl in host.crawled().values()] == [4] * 4
