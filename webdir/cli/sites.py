"""`webdir sites`."""

from pathlib import Path

import click

from webdir.cli.flags import settings_from
from webdir.cli.hit_options import base_url_option, utf8_stdout, warn
from webdir.errors import WebdirError
from webdir.helpers.messages import counted
from webdir.sites.bookmarks import is_bookmarks_html
from webdir.sites.lists import names_file, read_site_list
from webdir.sites.site import Site
from webdir.sites.start_urls import start_urls
from webdir.sites.toml_list import toml_text
from webdir.urltools.hits.markup_files import outgoing_links, saved_page
from webdir.urltools.hits.sources import is_markup, read_html
from webdir.urltools.site_draft import draft_sites


@click.command()
@click.argument("source", metavar="PAGE|FILE")
@click.option("--all", "every_link", is_flag=True, help="List every folder that the page links to.")
@base_url_option
@click.option("-s", "--set", "assignments", metavar="NAME=VALUE", multiple=True, help="A Scrapy setting. May repeat.")
def sites(source: str, every_link: bool, base_url: str, assignments: tuple[str, ...]) -> None:
    """Draft a site list from a page that lists sites.

    PAGE is that page's address, and FILE is a saved copy of it. FILE may also be any list that
    `webdir crawl` reads, to see how it is read. The list is printed as TOML, for you to review.

    \b
    Examples:
      webdir sites https://example.edu/departments/ > sites.toml
      webdir sites saved.html --base-url https://example.edu/departments/
      webdir sites bookmarks.html
    """
    if names_file(source):
        html = _saved_html(Path(source).expanduser())
        found = read_site_list(source) if html is None else _drafted(html, base_url, every_link)
    else:
        from webdir.crawl.single_page import fetch_page  # A file need not wait for Scrapy.

        url, html = fetch_page(start_urls(source, "PAGE"), settings_from(assignments))
        found = _drafted(html, url, every_link)
    utf8_stdout().write(toml_text(found))


def _saved_html(path: Path) -> str | None:
    """The file's HTML, or None if it is a list or bookmarks."""
    try:
        with path.open("rb") as file:
            html = read_html(file, "") if is_markup(file.peek(), path) else None
    except OSError as error:
        raise WebdirError(f"cannot read {path}: {error.strerror}") from error
    return None if html is None or is_bookmarks_html(html) else html


def _drafted(html: str, page_url: str, every_link: bool) -> list[Site]:
    page = saved_page(html, page_url)
    found, left_out = draft_sites(html, page.url, outgoing_links(page, warn), every_link=every_link)
    advice = f" It also links to {counted(left_out, 'other folder')}, which --all adds." if left_out else ""
    if not found:
        if page.has_scripts:
            advice += " If scripts write its list, save the page from a browser, and give that file."
        raise WebdirError(f"Found no list of sites on the page.{advice}")
    click.echo(f"The page lists {counted(len(found), 'site')}.{advice}", err=True)
    return found
