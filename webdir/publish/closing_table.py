"""What a terminal shows when a directory has been built."""

from webdir.analysis.listing import ListedSite
from webdir.directory.model import Directory, walk
from webdir.options import Options
from webdir.publish.report import report_path

MAX_WARNINGS = 10

_COUNTS = ("pages", "links", "pairs", "failures")


def summary(directory: Directory, options: Options) -> str:
    lines = [*_table(directory.sites), "", *_warnings(directory), *_result(directory, options)]
    # Site ids and notes hold crawled text, which must not drive the terminal.
    return "\n".join("".join(c if c.isprintable() or c == "\u3000" else "?" for c in line) for line in lines)


def _table(sites: list[ListedSite]) -> list[str]:
    width = max(len("site"), *(len(site.id) for site in sites))
    lines = [f"{'site':{width}}" + "".join(f"{name:>10}" for name in _COUNTS)]
    for site in sites:
        counts = "".join(f"{getattr(site, name):>10,}" for name in _COUNTS)
        remark = f"{site.note}; kept its pages of {site.crawled}" if site.status == "stale" else site.note
        lines.append(f"{site.id:{width}}{counts}  {remark}".rstrip())
    return lines


def _warnings(directory: Directory) -> list[str]:
    lines = [f"Warning: {warning}" for warning in directory.warnings[:MAX_WARNINGS]]
    if len(directory.warnings) > MAX_WARNINGS:
        lines.append(f"The report has {len(directory.warnings) - MAX_WARNINGS:,} more warnings.")
    if missing := [site.id for site in directory.sites if site.status == "failed"]:
        lines.append(f"No complete run, and so no pages: {', '.join(missing)}")
    return lines


def _result(directory: Directory, options: Options) -> list[str]:
    count = sum(1 for _ in walk(directory.folders))
    folders = f"{count:,} folder{'' if count == 1 else 's'}"
    reason = [] if count else _why_no_folder(directory)
    if options.dry_run:
        return [*reason, f"Dry run: {folders}, and nothing published. Open {report_path(options)}"]
    home = options.output.resolve() / "index.html"
    return [*reason, f"Review report: {report_path(options)}", f"Published {folders}. Open {home}"]


def _why_no_folder(directory: Directory) -> list[str]:
    """The first cause that holds, and what mends it."""
    read = [site for site in directory.sites if site.pages]
    if len(directory.sites) == 1:
        cause = "only one site is listed"
    elif len(read) < 2:
        cause = f"{'only one' if read else 'none'} of the {len(directory.sites):,} sites has pages to publish"
    elif sum(site.pages > 1 for site in read) < 2:
        cause = "the crawl got past the start page of fewer than two sites"
    else:
        cause = "no two of these sites were found to have such pages, or your rules took them all out"
    example = directory.sites[0].url if len(directory.sites) == 1 else "PAGE"
    return [
        f"No folder was made. A folder needs pages of one purpose on two or more sites, and {cause}.",
        f"If you gave a page that lists the sites that you meant, `webdir sites {example}` drafts a site list from it.",
    ]
