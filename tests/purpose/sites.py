"""Small sites written as menus, and their directory."""

from tests.support import write_store
from webdir.analysis.structure import site_structure
from webdir.build import draft_folders, read_inputs, summarise_sites
from webdir.directory.model import walk
from webdir.options import Options
from webdir.store.selection import read_sites
from webdir.text.phrases import StopPhrases


def menu_html(menu):
    """A menu maps a label to an href or, for a drop-down heading, to a menu."""
    items = (
        f"<li><span>{label}</span>{menu_html(target)}</li>"
        if isinstance(target, dict)
        else f'<li><a href="{target}">{label}</a></li>'
        for label, target in menu.items()
    )
    return f"<ul>{''.join(items)}</ul>"


def page(title, body="", menu=None, head="", lang="en"):
    nav = f"<nav>{menu_html(menu)}</nav>" if menu else ""
    return f'<html lang="{lang}"><head><title>{title}</title>{head}</head><body>{nav}<main>{body}</main></body></html>'


def site(menu, bodies=None, extra=None, lang="en", name="Site"):
    """A home page and a page for each of the menu's own links, titled with its label."""
    bodies = bodies or {}
    pages = {"/": page(name, bodies.get("/", "Start"), menu, lang=lang)}

    def add(entries):
        for label, target in entries.items():
            if isinstance(target, dict):
                add(target)
            elif target.startswith("/") and "#" not in target and not target.endswith(".pdf"):
                pages[target] = page(f"{label} | {name}", bodies.get(target, ""), menu, lang=lang)

    add(menu)
    return pages | (extra or {})


def flat(*labels, **options):
    """A site whose URLs say nothing."""
    return site({label: f"/p{number}.html" for number, label in enumerate(labels)}, **options)


def store_of(tmp_path, *sites):
    listed = {f"http://{letter}.test/": pages for letter, pages in zip("abcdefghijklmnop", sites, strict=False)}
    (tmp_path / "crawl.sqlite").unlink(missing_ok=True)
    return write_store(tmp_path / "crawl.sqlite", listed)


def structures(tmp_path, *sites):
    return [site_structure(stored, StopPhrases.load()) for stored in read_sites([store_of(tmp_path, *sites)])]


def directory(tmp_path, *sites, **options):
    """Each folder by its path."""
    inputs = read_inputs(Options(output=tmp_path / "site", **options))
    folders = draft_folders(summarise_sites([store_of(tmp_path, *sites)], inputs), inputs)
    return {" > ".join(each.name for each in (*above, folder)): folder for folder, above in walk(folders)}


def titles(folders, name):
    """The entries of the one folder with that name, wherever it stands."""
    [folder] = [folder for folder in folders.values() if folder.name == name]
    return [entry.title for entry in folder.entries]


def filed(folders):
    return {entry.url for folder in folders.values() for entry in folder.entries}
