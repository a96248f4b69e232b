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
    if options.dry_run:
        return [f"Dry run: {folders}, and nothing published. Open {report_path(options)}"]
    home = options.output.resolve() / "index.html"
    return [f"Review report: {report_path(options)}", f"Published {folders}. Open {home}"]
