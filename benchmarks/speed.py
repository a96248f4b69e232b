"""CPU time and peak memory of webdir, as ratios to baselines of the same run. All traffic stays on loopback.

    .venv/bin/python benchmarks/speed.py [job] [crawl] [release] [rebuild] [scaling] [million] [answers] [--keep DIR]

job      crawl, build and publish ../shared/sites/projects, against spiders that only crawl it
crawl    crawl the manual in Debian's python3.11-doc into a store, against the same; and again with the build
release  `webdir build` on a format 1 store of 200 generated sites of 1,000 pages, against release 0.1.0
rebuild  `webdir build` on as many with whole text: at first, again, and with one site refreshed
scaling  `webdir build` on 1,000 sites of 100 pages, against a tenth of the sites
million  `webdir build` on 1,000 sites of 1,000 pages
answers  `webdir build` on 200 sites of 1,000 pages with the demo's five questions, against a build with none

Run it on an idle machine with two cores or more. It exits with 1 if a figure misses its bar.
"""

import argparse
import compileall
import json
import shutil
import sys
import tarfile
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

from quality import SHARED, WEBDIR, Command, crawl_command, print_table, run, served
from speed_sites import write_store

from webdir.options import METHODS
from webdir.publish.published_sites import published_sites

HERE = Path(__file__).parent
PYTHON_DOCS = Path("/usr/share/doc/python3.11/html")
RELEASE = "17f1061"
SITES_PER_STORE = 100
"""As if that many had been crawled by each worker."""
GB = 10**9

Wrapper = Callable[[Command], Command]


class Cost(NamedTuple):
    cpu: float
    wall: float
    largest: int
    """Bytes of memory in the largest process."""
    together: int
    pages: int


class Figure(NamedTuple):
    name: str
    value: float
    bar: float | None = None


class Files(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments: object) -> None:
        pass


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=folder)) as server:
        server.socket.listen(256)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def direct(command: Command) -> Command:
    return ["env", "no_proxy=127.0.0.1", *command]


class Benchmarks:
    def __init__(self, scratch: Path, kept: Path) -> None:
        self.costs: dict[str, Cost] = {}
        self._scratch, self._kept = scratch, kept

    def job(self) -> Iterator[Figure]:
        group = SHARED / "sites/projects"
        folder = self._folder()
        yield from self._crawls("projects", group / "sites.txt", partial(served, "projects"), folder, bar=0.5)
        with tarfile.open(group / "mirror.tar.xz") as mirror:
            html_bytes = sum(file.size for file in mirror)
        yield Figure(
            "projects: the store's size / the HTML's", (folder / "crawl.sqlite").stat().st_size / html_bytes, 0.5
        )

    def crawl(self) -> Iterator[Figure]:
        with serving(PYTHON_DOCS) as url:
            name, urls = "python3.11-doc", self._url_list([url])
            yield from self._crawls(name, urls, direct, self._folder())
            stock, ours = self.costs[f"{name}: stock spider"], self._spider(name, "directory", urls, direct)
            yield Figure(f"{name}: the crawl's CPU / the stock spider's", ours.cpu / stock.cpu, 0.25)

    def release(self) -> Iterator[Figure]:
        python = ["env", f"PYTHONPATH={self._released_code()}", sys.executable, "-P"]
        store = self._kept / "format-1.sqlite"
        if not store.exists():
            run(
                [
                    *python,
                    self._scratch / "release/benchmarks/speed_sites.py",
                    self._scratch / store.name,
                    "200",
                    "1000",
                ]
            )
            shutil.move(self._scratch / store.name, store)
        program = [*python, "-c", "from webdir.cli import main; main()"]
        released = self._build("format 1: release 0.1.0", [store], self._folder(), program=program)
        ours = self._build("format 1: today", [store], self._folder())
        yield Figure("format 1: CPU / the release's", ours.cpu / released.cpu, 1.2)
        yield from _first_build("format 1", ours)

    def rebuild(self) -> Iterator[Figure]:
        stores, folder = self._stores(200, 1000), self._folder()
        first = self._build("200 sites: first build", stores, folder)
        yield from _first_build("200 sites", first)
        again = self._build("200 sites: unchanged", stores, folder)
        yield Figure("200 sites, unchanged: CPU / the first build's", again.cpu / first.cpu, 0.5)
        write_store(folder / "later.sqlite", range(1), 1010, time="2025-02-01T00:00:00.000+00:00")
        refreshed = self._build("200 sites: one refreshed", [*stores, folder / "later.sqlite"], folder)
        yield Figure("200 sites, one refreshed: CPU / the first build's", refreshed.cpu / first.cpu, 0.5)

    def scaling(self) -> Iterator[Figure]:
        for method in METHODS:
            costs = []
            for sites in (100, 1000):
                name = f"{sites:,} sites of 100: {method}"
                costs.append(self._build(name, self._stores(sites, 100), self._folder(), "--method", method))
            yield Figure(f"ten times the sites, {method}: CPU", costs[1].cpu / costs[0].cpu, 12)
            yield Figure(f"ten times the sites, {method}: wall time", costs[1].wall / costs[0].wall, 12)

    def million(self) -> Iterator[Figure]:
        stores, folder = self._stores(1000, 1000), self._folder()
        for name in ("a million pages: first build", "a million pages: unchanged"):
            yield Figure(f"{name}: GB in all processes", self._build(name, stores, folder).together / GB, 2)
        for part in ("site", "cache"):
            size = sum(file.stat().st_size for file in (folder / part).rglob("*"))
            yield Figure(f"a million pages: GB of {part}", size / GB)

    def answers(self) -> Iterator[Figure]:
        stores, folder = self._stores(200, 1000), self._folder()
        flags = ("--questions", str(HERE.parent / "examples/questions.toml"))
        plain = self._build("200 sites: no questions", stores, self._folder())
        first = self._build("200 sites, five questions: first build", stores, folder, *flags)
        again = self._build("200 sites, five questions: unchanged", stores, folder, *flags)
        yield Figure("200 sites, five questions: CPU / that with none", first.cpu / plain.cpu)
        yield from _first_build("200 sites, five questions", first)
        yield Figure("200 sites, five questions, unchanged: CPU / the first build's", again.cpu / first.cpu, 0.5)

    def _crawls(self, name: str, urls: Path, wrap: Wrapper, folder: Path, bar: float | None = None) -> Iterator[Figure]:
        stock, lean = (self._spider(name, spider, urls, wrap) for spider in ("stock", "lean"))
        ours = self._measure(f"{name}: webdir crawl", crawl_command(urls, folder), partial(_published, folder), wrap)
        yield Figure(f"{name}: the whole job's CPU / the stock spider's", ours.cpu / stock.cpu, bar)
        yield Figure(f"{name}: the lean spider's CPU / the stock spider's", lean.cpu / stock.cpu)

    def _spider(self, name: str, spider: str, urls: Path, wrap: Wrapper) -> Cost:
        count = self._folder() / "count"
        command = [sys.executable, HERE / "speed_spiders.py", spider, urls, count]
        return self._measure(f"{name}: {spider} spider", command, lambda: int(count.read_text()), wrap)

    def _build(
        self, name: str, stores: Sequence[Path], folder: Path, *flags: str, program: Command = (WEBDIR,)
    ) -> Cost:
        """The output and the cache are in the folder, so a build in a new one begins with nothing."""
        cache = ("-s", f"WEBDIR_CACHE={folder / 'cache'}") if program == (WEBDIR,) else ()
        command = [*program, "build", *stores, "--output", folder / "site", *cache, *flags]
        return self._measure(name, command, partial(_published, folder))

    def _stores(self, sites: int, pages: int) -> list[Path]:
        stores = []
        for first in range(0, sites, SITES_PER_STORE):
            numbers = range(first, first + SITES_PER_STORE)
            store = self._kept / f"{first}-{numbers[-1]}-of-{pages}.sqlite"
            if not store.exists():
                write_store(self._scratch / store.name, numbers, pages)
                shutil.move(self._scratch / store.name, store)
            stores.append(store)
        return stores

    def _released_code(self) -> Path:
        """A folder from which `webdir` imports as the release, with the libraries that are installed now."""
        folder = self._scratch / "release"
        run(["git", "clone", "--quiet", "--no-checkout", HERE.parent, folder])
        run(["git", "-C", folder, "checkout", "--quiet", RELEASE])
        for package in ("spiders", "pipelines", "templates"):
            (folder / package).rename(folder / "webdir" / package)
        compileall.compile_dir(folder / "webdir", quiet=1)
        return folder

    def _measure(self, name: str, command: Command, pages: Callable[[], int], wrap: Wrapper = direct) -> Cost:
        print(name, file=sys.stderr)
        result = self._folder() / "cost.json"
        run(wrap([sys.executable, HERE / "speed_meter.py", result, *command]))
        self.costs[name] = Cost(**json.loads(result.read_text()), pages=pages())
        return self.costs[name]

    def _folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def _url_list(self, urls: list[str]) -> Path:
        (path := self._folder() / "urls.txt").write_text("\n".join(urls))
        return path


def _first_build(name: str, cost: Cost) -> Iterator[Figure]:
    yield Figure(f"{name}: GB in the largest process", cost.largest / GB, 0.9)
    yield Figure(f"{name}: wall time / CPU time", cost.wall / cost.cpu, 0.65)


def _published(folder: Path) -> int:
    return sum(site.pages for site in published_sites(folder / "site").values())


def main() -> int:
    needs = {"job": SHARED / "sites/projects", "crawl": PYTHON_DOCS, "release": HERE.parent / ".git"}
    needs |= dict.fromkeys(("rebuild", "scaling", "million", "answers"), HERE)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="BENCHMARK", default=list(needs))
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the generated stores here, and use them again")
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in needs:
            parser.error(f"there is no benchmark {name!r}")
        if not needs[name].exists():
            parser.error(f"{name} needs {needs[name]}")
    for package in ("webdir", "spiders", "pipelines"):  # as pip has done for Scrapy
        compileall.compile_dir(HERE.parent / package, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        kept = arguments.keep or Path(scratch, "stores")
        kept.mkdir(parents=True, exist_ok=True)
        benchmarks = Benchmarks(Path(scratch), kept)
        figures = [figure for name in arguments.names for figure in getattr(benchmarks, name)()]
    rows = []
    for name, (cpu, wall, largest, together, pages) in benchmarks.costs.items():
        megabytes = {"MB, largest": largest // 10**6, "MB, together": together // 10**6}
        rows.append({"run": name, "pages": pages, "CPU seconds": cpu, "wall seconds": wall, **megabytes})
    print_table(rows)
    print_table([{"figure": name, "measured": value, "at most": bar or ""} for name, value, bar in figures])
    misses = [name for name, value, bar in figures if bar and value > bar]
    for name in misses:
        print(f"Missed: {name}")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
