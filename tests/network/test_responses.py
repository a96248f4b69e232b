"""Encodings and headers as real servers send them."""

import pytest
from scrapy.http import Response

from tests.support import html
from webdir.crawl import requests, responses
from webdir.sites.site import Site
from webdir.store.records import Fetch

URL = "http://a.test/"


def read(body, encoding=None, url=URL, **headers):
    site = Site((url,), ("a.test/",), encoding=encoding)
    headers = {"Content-Type": "text/html"} | {name.replace("_", "-"): value for name, value in headers.items()}
    return responses.read(url, Response(url, body=body, headers=headers), site, site.covers)


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("森林研究室のメンバー", "euc_jp"),
        ("森林研究室", "cp932"),
        ("森林研究室", "utf-8"),
        ("森林研究室", "utf-16"),
        ("Café für Müller", "cp1252"),
        ("Лаборатория леса", "cp1251"),
    ],
)
def test_a_short_page_that_declares_no_encoding(title, encoding):
    assert read(html(title).encode(encoding)).page.title == title


def test_the_country_of_the_host_decides_between_encodings_that_both_fit():
    assert read(html("森林研究室").encode("euc_jp"), url="http://example.jp/").page.title == "森林研究室"


@pytest.mark.parametrize(
    ("head", "media"),
    [
        ('<meta http-equiv="Content-Type" content="text/html; charset=x-sjis">', "text/html"),
        ('<meta charset="Shift_JIS">', "text/html; charset=none"),
        ('<meta charset="utf-8">', 'text/html; charset="Windows-31J"'),
    ],
)
def test_a_declared_encoding_holds_for_the_text_and_the_queries(head, media):
    page = read(html("①", "?q=研究", head=head).encode("cp932"), Content_Type=media).page
    assert (page.title, page.links[0].url) == ("①", f"{URL}?q=%8C%A4%8B%86")


def test_the_encoding_of_a_site_overrules_the_server():
    body = html("研究室").encode("iso2022_jp")
    assert read(body, "iso2022_jp", Content_Type="text/html; charset=utf-8").page.title == "研究室"


@pytest.mark.parametrize("media", ["TEXT/HTML ;x=y", "text/html, text/html", "text/html charset=utf-8", ""])
def test_spellings_of_the_media_type(media):
    assert read(b"<title>Home</title>", Content_Type=media).page.title == "Home"


@pytest.mark.parametrize(("refresh", "target"), [('0; URL="/new?a=1&copy=2"', f"{URL}new?a=1&copy=2"), ("60", None)])
def test_a_refresh_header_is_read_as_the_meta_tag_is(refresh, target):
    page = read(html("Wait").encode(), Refresh=refresh).page
    assert (page.text, page.forwards_to()) == ("Wait", target)


@pytest.mark.parametrize(
    ("etag", "sent"), [('W/"1f"', 'W/"1f"'), ('"1f-5e-gzip"', '"1f-5e", "1f-5e-gzip"'), ("", None)]
)
def test_the_tag_of_a_compressed_page_is_also_sent_without_its_suffix(etag, sent):
    assert requests.conditions(Fetch(URL, 200, etag=etag)).get("If-None-Match") == sent


@pytest.mark.parametrize(
    ("value", "noindex", "nofollow"),
    [
        ("noindex;nofollow", True, True),
        ("googlebot: nofollow, webdir: noindex", True, False),
        ("WebDir/0.1.0: nofollow, bingbot: noindex", False, True),
        ("googlebot: noindex, nofollow", False, False),
        ("noindex, googlebot: nofollow", True, False),
        ("max-snippet: 20, max-image-preview: none, nofollow", False, True),
        ("unavailable_after: Friday, 25-Jun-2049 15:00:00 GMT, nofollow", False, True),
        ("*: none", True, True),
    ],
)
def test_forms_of_x_robots_tag(value, noindex, nofollow):
    page = read(html("Home").encode(), X_Robots_Tag=value).page
    assert (page.noindex, page.nofollow) == (noindex, nofollow)


@pytest.mark.parametrize(
    ("body", "media", "found"),
    [
        (b"%PDF-1.7 <html>", "", "application/pdf"),
        (b"\r\n%PDF-1.7", "text/html", "application/pdf"),
        (b"PK\x03\x04", "*/*", "application/zip"),
        (b"\x00\x00\x00\x18ftypmp42", "", "application/octet-stream"),
        (html("Home").encode("utf-16"), "", None),
        (html("研究室").encode("iso2022_jp"), "", None),
        (html("Home\x01").encode(), "unknown/unknown", None),
    ],
)
def test_where_the_type_is_missing_or_wrong_the_bytes_decide(body, media, found):
    fetch, page = read(body, Content_Type=media)
    assert (fetch.error, page is None) == ((f"not HTML but {found}", True) if found else ("", False))
