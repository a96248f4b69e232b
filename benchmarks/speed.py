"""CPU time and peak memory of webdir, as ratios to baselines of the same run. All traffic stays on loopback.

    .venv/bin/python benchmarks/speed.py [job] [crawl] [build] [scaling] [--scale 0.1]

job      crawl, build and publish ../shared/sites/projects, against spiders that only crawl it
crawl    crawl the manual in Debian's python3.11-doc into a store, against the same; and again with the build
build    `webdir build` on 100 generated sites of 1,000 pages, against Scrapy fetching as many pages
scaling  `webdir build` on those, against a tenth of the sites and sites a tenth the size; and ten times those

It exits with 1 if a ratio misses its bar.
"""

import argparse
import compileall
import json
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

from quality import SHARED, WEBDIR, Command, crawl_command, print_table, run, served
from speed_sites import write_store

from webdir.options import METHODS

HERE = Path(__file__).parent
PYTHON_DOCS = Path("/usr/share/doc/python3.11/html")
SITES, PAGES = 100, 1000
GB = 10**9

Wrapper = Callable[[Command], Command]


class Cost(NamedTuple):
    cpu: float
    memory: int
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
    def __init__(self, scratch: Path, scale: float) -> None:
        self.costs: dict[str, Cost] = {}
        self._scratch, self._sites = scratch, max(10, round(SITES * scale))
        self._pages = round(SITES * PAGES * scale / self._sites)
        self._store, self._build = cache(self._store), cache(self._build)

    def job(self) -> Iterator[Figure]:
        yield from self._crawls("projects", SHARED / "sites/projects/sites.txt", partial(served, "projects"), bar=0.6)

    def crawl(self) -> Iterator[Figure]:
        with serving(PYTHON_DOCS) as url:
            name, urls = "python3.11-doc", self._url_list([url])
            yield from self._crawls(name, urls, direct)
            stock, ours = self.costs[f"{name}: stock spider"], self._spider(name, "directory", urls, direct)
            yield Figure(f"{name}: the crawl's CPU / the stock spider's", ours.cpu / stock.cpu, 0.25)

    def build(self) -> Iterator[Figure]:
        folder = self._folder()
        (folder / "page.html").write_text("<p>Some of a page of 30 KB.</p>" * 1000)
        with serving(folder) as url:
            urls = self._url_list([f"{url}page.html?{number}" for number in range(self._sites * self._pages)])
            fetch = self._spider("generated", "fetch", urls, direct)
        for method in METHODS:
            cost = self._build(method, self._sites, self._pages)
            yield Figure(f"build, {method}: CPU / fetching's", cost.cpu / fetch.cpu, 1 / 3)
            yield Figure(f"build, {method}: memory in GB", cost.memory / GB, 2.0)

    def scaling(self) -> Iterator[Figure]:
        sites, pages = self._sites, self._pages
        ways = {
            "more": ((sites // 10, pages), (sites, pages)),
            "larger": ((sites, pages // 10), (sites, pages)),
            "more small": ((sites, pages // 10), (sites * 10, pages // 10)),
        }
        for method in METHODS:
            for way, sizes in ways.items():
                tenth, whole = (self._build(method, *size) for size in sizes)
                yield Figure(f"ten times the pages by {way} sites, {method}: CPU", whole.cpu / tenth.cpu, 13)
                yield Figure(f"ten times the pages by {way} sites, {method}: memory", whole.memory / tenth.memory, 13)

    def _crawls(self, name: str, urls: Path, wrap: Wrapper, bar: float | None = None) -> Iterator[Figure]:
        stock, lean = (self._spider(name, spider, urls, wrap) for spider in ("stock", "lean"))
        folder = self._folder()
        ours = self._measure(f"{name}: webdir crawl", crawl_command(urls, folder), partial(_published, folder), wrap)
        yield Figure(f"{name}: the whole job's CPU / the stock spider's", ours.cpu / stock.cpu, bar)
        yield Figure(f"{name}: the lean spider's CPU / the stock spider's", lean.cpu / stock.cpu)

    def _spider(self, name: str, spider: str, urls: Path, wrap: Wrapper) -> Cost:
        count = self._folder() / "count"
        command = [sys.executable, HERE / "speed_spiders.py", spider, urls, count]
        return self._measure(f"{name}: {spider} spider", command, lambda: int(count.read_text()), wrap)

    def _build(self, method: str, sites: int, pages: int) -> Cost:
        folder = self._folder()
        command = [WEBDIR, "build", self._store(sites, pages), "--output", folder / "site", "--method", method]
        return self._measure(f"{sites} sites of {pages:,}: build, {method}", command, partial(_published, folder))

    def _store(self, sites: int, pages: int) -> Path:
        write_store(path := self._folder() / "crawl.sqlite", sites, pages)
        return path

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


def _published(folder: Path) -> int:
    return sum(site["pages"] for site in json.loads((folder / "site/directory.json").read_bytes())["sites"])


def main() -> int:
    needs = {"job": SHARED / "sites/projects", "crawl": PYTHON_DOCS, "build": HERE, "scaling": HERE}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="BENCHMARK", default=list(needs))
    parser.add_argument("--scale", type=float, default=1, help="the share of the 100,000 pages to generate")
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in needs:
            parser.error(f"there is no benchmark {name!r}")
        if not needs[name].exists():
            parser.error(f"{name} needs {needs[name]}")
    for package in ("webdir", "spiders", "pipelines"):  # as pip has done for Scrapy
        compileall.compile_dir(HERE.parent / package, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks = Benchmarks(Path(scratch), arguments.scale)
        figures = [figure for name in arguments.names for figure in getattr(benchmarks, name)()]
    print_table(
        [
            {"run": name, "pages": cost.pages, "CPU seconds": cost.cpu, "peak MB": cost.memory // 10**6}
            for name, cost in benchmarks.costs.items()
        ]
    )
    print_table([{"figure": name, "measured": value, "at most": bar or ""} for name, value, bar in figures])
    misses = [name for name, value, bar in figures if bar and value > bar]
    for name in misses:
        print(f"Missed: {name}")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
