"""What a terminal shows when a directory has been published."""

from webdir.directory.model import Directory, ListedSite, walk
from webdir.options import Options

_COUNTS = ("pages", "links", "pairs", "failures")


def summary(directory: Directory, options: Options) -> str:
    width = max(len("site"), *(len(site.id) for site in directory.sites))
    lines = [f"{'site':{width}}" + "".join(f"{name:>10}" for name in _COUNTS)]
    for site in directory.sites:
        counts = "".join(f"{getattr(site, name):>10,}" for name in _COUNTS)
        lines.append(f"{site.id:{width}}{counts}  {_remark(site)}".rstrip())
    folders = sum(1 for _ in walk(directory.folders))
    return "\n".join([*lines, "", f"Published {folders:,} folders. Open {options.output.resolve() / 'index.html'}"])


def _remark(site: ListedSite) -> str:
    return f"{site.note}; kept its pages of {site.crawled}" if site.status == "stale" else site.note
