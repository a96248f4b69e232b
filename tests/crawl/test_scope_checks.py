"""Where a site ends: start URLs that are not its folder, moves, and redirects that only seem to be one."""

import pytest

from tests.crawl.offline import START, conference, page
from tests.support import Reply, redirect

WHOLE = ["Home", "Program", "Sponsors", "Venue"]


@pytest.mark.parametrize("name", ["home", "home/", "Startseite"])
def test_a_start_page_called_home_stands_for_its_siblings(offline, name):
    offline.routes = conference("/view/meet/")
    offline.routes[f"/view/meet/{name}"] = offline.routes.pop("/view/meet/")
    offline.crawl(f"{START}view/meet/{name}")
    assert (offline.titles, offline.status, offline.note) == (WHOLE, "complete", "")
    assert offline.site.site.id == f"a.test/view/meet/{name.rstrip('/')}"
    assert {link.kind for found in offline.site.pages for link in found.links} == {"page"}


@pytest.mark.parametrize("base", ["/", "/view/meet/"])
@pytest.mark.parametrize("redirects", [True, False])
def test_a_folder_that_opens_with_the_start_page_is_the_sites(offline, base, redirects):
    offline.routes = conference(base)
    offline.routes[f"{base}etusivu"] = offline.routes[base]
    if redirects:
        offline.routes[base] = redirect(f"{base}etusivu")
    assert offline.crawl(f"http://a.test{base}etusivu").titles == WHOLE


@pytest.mark.parametrize(("base", "name"), [("/", "ann"), ("/", "home"), ("/dept/", "ann")])
def test_a_page_in_its_hosts_template_does_not_take_the_host(offline, base, name):
    offline.routes = conference(base) | {base + name: page("Ann", base=base)}
    offline.crawl(f"http://a.test{base}{name}")
    assert (offline.titles, offline.status) == (["Ann"], "limit")
    assert f"if a.test{base} is the same site, add that to its scope" in offline.note


def test_a_folder_that_holds_another_listed_site_is_never_taken(offline):
    offline.routes = conference("/view/") | {"/view/home": page("Ann", base="/view/")}
    assert offline.crawl(f"{START}view/home", others=[f"{START}view/bob/"]).titles == ["Ann"]


def test_a_scope_that_was_given_is_left_alone(offline):
    offline.routes = conference("/view/") | {"/view/home": page("Ann", base="/view/")}
    offline.crawl(f"{START}view/home", has_given_scope=True)
    assert (offline.titles, offline.status, offline.note) == (["Ann"], "complete", "")


def test_a_menu_of_other_editions_is_no_sign_of_a_wrong_scope(offline):
    offline.routes = {"/2027/": page("Home", menu=["2026/", "2025/"]), "/": redirect("/2027/")}
    assert (offline.crawl(f"{START}2027/").status, offline.note) == ("complete", "")
    assert START not in offline.asked


def test_a_menu_on_subdomains_gets_the_wildcard_as_advice(offline):
    hosts = ["talks.a.test/", "venue.a.test/"]
    offline.routes = {f"http://{host}": page(host, menu=()) for host in hosts}
    offline.routes[START] = page("Home", menu=hosts, base="http://")
    assert "if *.a.test is the same site" in offline.crawl().note
    assert offline.crawl(scope=("a.test/", "*.a.test/")).titles == ["Home", *hosts]


def test_links_may_spell_the_folder_in_another_case(offline):
    offline.routes = conference("/meet/") | {"/Meet/": page("Home", base="/meet/")}
    assert offline.crawl(f"{START}Meet/").titles == WHOLE


@pytest.mark.parametrize("target", ["/", "/index.php", "/en/", "/home", "/past/", "/404.html"])
def test_a_retired_folder_has_moved(offline, target):
    offline.routes["/past/meet/"] = redirect(target)
    offline.crawl(f"{START}past/meet/")
    assert (offline.status, offline.note) == ("failed", f"moved to http://a.test{target}")


@pytest.mark.parametrize("name", ["home", "en/"])
def test_another_name_of_the_front_page_has_not(offline, name):
    offline.routes[f"/{name}"] = redirect("/")
    assert offline.crawl(START + name).titles == WHOLE


@pytest.mark.parametrize("way", ["/", "/check", "/?cookies=1"])
def test_a_cookie_handshake_ends(offline, way):
    def front(url):
        if offline.asked.count(START) == 1:
            return redirect(way if url == START else "/", 302)
        return None

    offline.front = front
    assert (offline.crawl().titles, offline.status, offline.note) == (WHOLE, "complete", "")


@pytest.mark.parametrize("gate", ["http://id.test/cas/login", "http://id.test/x", "http://a.test/sso/check"])
@pytest.mark.parametrize("path", ["", "venue"])
def test_a_bounce_through_a_sign_on_host_is_not_a_move(offline, gate, path):
    def front(url):
        if url.startswith(gate):
            return redirect(f"{START}{path}?checked=1", 302)
        if url.endswith("?checked=1"):
            return redirect(START + path, 302)
        if url == START + path and offline.asked.count(url) == 1:
            return redirect(f"{gate}?service=http%3A%2F%2Fa.test%2F{path}", 302)
        return None

    offline.front = front
    assert (offline.crawl().titles, offline.status, offline.note) == (WHOLE, "complete", "")


@pytest.mark.parametrize(
    "target", ["http://id.test/login", "http://id.test/in?to=http://a.test/", "http://a.test/login?next=/"]
)
def test_a_site_behind_a_sign_in_says_so(offline, target):
    offline.routes = {START: redirect(target, 302), target: '<title>Sign in</title><input type="password">'}
    offline.crawl()
    cause, remedy = offline.note.split("; ")
    assert (offline.outcome, cause) == ("blocked", f"asks visitors to sign in at {target.partition('?')[0]}")
    assert "start URL" in remedy


@pytest.mark.parametrize("host", ["10.0.0.1", "localhost", "[::1]:8080", "db.internal"])
def test_a_bounce_does_not_lead_into_our_own_network(offline, host):
    offline.routes[START] = redirect(f"http://{host}/x?back=http://a.test/", 302)
    assert offline.crawl().asked == [START]


def test_a_sign_on_host_that_keeps_the_crawler_is_soon_left_alone(offline):
    private = [f"/members/{name}" for name in "abcde"]
    offline.routes |= {path: redirect(f"http://id.test/login?to=http://a.test{path}", 302) for path in private}
    offline.routes["/"] = page("Home", *private)
    offline.fallback = lambda url: page("Sign in") if "id.test" in url else Reply(status=404)
    assert offline.crawl().titles == WHOLE
    assert sum(url.startswith("http://id.test") for url in offline.asked) == 3
