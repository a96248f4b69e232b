import pytest

from webdir.sites.lists import read_site_list
from webdir.sites.site import Site, SiteIndex

INDEX = SiteIndex(read_site_list("http://a.example/conf,http://a.example/conf/workshop/,http://b.example/index-j.html"))


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("http://a.example/conf", "a.example/conf"),
        ("http://a.example/conf?page=2", "a.example/conf"),
        ("https://www.a.example/conf/a/b.html", "a.example/conf"),
        ("http://a.example/%63onf/", "a.example/conf"),
        ("http://a.example/conf/workshops.html", "a.example/conf"),
        ("http://a.example/conf/workshop", "a.example/conf/workshop"),
        ("http://a.example/conf/workshop/cfp", "a.example/conf/workshop"),
        ("http://b.example/any/where", "b.example"),
        ("http://a.example/", None),
        ("http://a.example/conference/", None),
        ("http://a.example/CONF/", None),
        ("http://a.example:8080/conf/", None),
        ("http://sub.b.example/", None),
        ("http://b.example.example/", None),
        ("http://c.example/b.example/", None),
        ("http://a.example/?to=/conf/", None),
        ("http://a.example/conf/..%2Fother/", None),
        ("http://a.example/conf/..;/other/", None),
    ],
)
def test_the_innermost_site_has_a_url(url, site):
    found = INDEX.site_of(url)
    assert (found and found.id) == site


@pytest.mark.parametrize(
    ("include", "exclude", "path", "is_admitted"),
    [
        ((), (), "any", True),
        (("/docs/", "/faq"), (), "faq.html", True),
        (("/docs/",), (), "blog/", False),
        (("/docs/",), (r"\?print",), "docs/?print=1", False),
        ((), ("写真",), "%E5%86%99%E7%9C%9F/", False),
        ((), ("%20",), "a%20b", False),
    ],
)
def test_include_and_exclude(include, exclude, path, is_admitted):
    site = Site(("http://a.example/",), ("a.example/",), include=include, exclude=exclude)
    assert site.admits(f"http://a.example/{path}") == is_admitted


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("http://a.example/", "a.example"),
        ("http://wiki.a.example/x", "a.example"),
        ("https://www.deep.wiki.a.example/", "a.example"),
        ("http://own.a.example/x", "own.a.example"),
        ("http://x.b.example/lab/people", "b.example/lab"),
        ("http://x.b.example/other/", None),
        ("http://nota.example/", None),
        ("http://wiki.a.example.test/", None),
        ("http://wiki.a.example:81/", None),
    ],
)
def test_a_wildcard_takes_the_hosts_beneath_it_that_no_other_site_has(url, site):
    scopes = [("a.example/", "*.a.example/"), ("own.a.example/",), ("b.example/lab/", "*.b.example/lab/")]
    found = SiteIndex(Site((), scope) for scope in scopes).site_of(url)
    assert (found and found.id) == site
