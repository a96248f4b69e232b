"""Sites and questions written in a line or two."""

from webdir.answers.choice import answer_site
from webdir.answers.questions import Question, ValueType
from webdir.answers.site_text import SiteText, SourcePage
from webdir.extract.document import extract_page

HOME = "http://a.test/"


def site(home, name="Alder Society", language="en", **others):
    """The body of the start page, and those of other pages by their titles."""
    pages = []
    for title, body in {name: home, **others}.items():
        url = HOME + (title.lower() if pages else "")
        html = f"<html lang={language}><title>{title}</title><body><main>{body}</main>"
        passages = extract_page(html, url, site="a.test", is_inside=lambda url: True).content.passages
        pages.append(SourcePage(url, title, passages, language, depth=min(len(pages), 1), folders=frozenset({"filed"})))
    return SiteText("a.test", name, pages)


def question(ask, type_, **hints):
    return Question("q", ask, ValueType(type_), **hints)


def answer(text, ask, type_, **hints):
    found = answer_site(text, [question(ask, type_, **hints)])
    return found[0] if found else None


def table(*rows):
    """Each row is its cells with `|` between them."""
    html = ["".join(f"<td>{cell.strip()}</td>" for cell in row.split("|")) for row in rows]
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in html) + "</table>"
