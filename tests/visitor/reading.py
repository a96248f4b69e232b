"""Publishing a directory and reading its pages back, with no browser."""

from parsel import Selector

from webdir.options import Options
from webdir.publish.html import write_site


def publish(directory, folder, **options):
    write_site(directory, folder, Options(**options))
    return folder


def read(file):
    return Selector(text=file.read_text(encoding="utf-8"))


def texts(selector, query):
    return [" ".join(found.xpath("string()").get().split()) for found in selector.css(query)]


def pages_of(file):
    """The pages of a list, by its "next" links."""
    while file:
        yield (page := read(file))
        following = page.css("a[rel=next]::attr(href)").getall()
        file = following and file.parent / following[-1]


def reachable(folder):
    """The files and the outside URLs to which links lead from the home page. A link to a missing file fails."""
    files, outside, queue = {folder / "index.html"}, set(), [folder / "index.html"]
    while queue:
        file = queue.pop()
        for link in set(read(file).xpath("//@href | //@src").getall()):
            if link.startswith(("http://", "https://")):
                outside.add(link)
            elif not link.startswith("#") and (target := (file.parent / link).resolve()) not in files:
                assert target.is_relative_to(folder), f"{file} links to {link}"
                assert target.is_file() or target.name in ("directory.csv", "directory.json"), f"{file}: no {link}"
                files.add(target)
                queue += [target] if target.suffix == ".html" else []
    return files, outside
