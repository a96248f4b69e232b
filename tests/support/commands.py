"""Running the commands as a user does."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from webdir.store.selection import read_sites

REPOSITORY = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
HURRY = ("-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0")
TIMEOUT = 180


@dataclass
class Result:
    code: int
    stdout: str
    stderr: str

    def check(self):
        assert self.code == 0, self.stderr
        assert "Traceback" not in self.stderr, self.stderr
        return self

    def error(self):
        """The one line with which the command failed."""
        assert self.code != 0, self.stdout
        assert len(self.stderr.splitlines()) == 1, self.stderr
        return self.stderr.strip()


class Project:
    """A folder to run commands in, with the store and the output at their default places."""

    def __init__(self, folder: Path):
        self.folder = folder
        self.store, self.output = folder / "out/crawl.sqlite", folder / "out/site"
        self.env = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}

    def proxy(self, server):
        """Send every request to this SiteServer, which lets a test use any host name."""
        self.env |= {"http_proxy": server.url(""), "https_proxy": server.url("")}
        return self

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def start(self, program, *arguments, **options):
        defaults = {"cwd": self.folder, "env": self.env, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([BIN / program, *map(str, arguments)], encoding="utf-8", **defaults | options)

    def run(self, program, *arguments, **options):
        with self.start(program, *arguments, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=TIMEOUT)
            finally:
                process.kill()
        return Result(process.returncode, stdout, stderr)

    def webdir(self, *arguments):
        return self.run("webdir", *arguments)

    def crawl(self, sites, *arguments, **named):
        """`webdir crawl`, with no pauses between requests. Names in capitals are settings; others go to Popen."""
        settings = {name: named.pop(name) for name in list(named) if name.isupper()}
        return self.run("webdir", "crawl", sites, *HURRY, *flags(settings), *arguments, **named)

    def scrapy_crawl(self, sites, *arguments, **settings):
        """`scrapy crawl directory` in the repository, with no pauses between requests."""
        settings = {"WEBDIR_STORE": self.store, "WEBDIR_OUTPUT": self.output} | settings
        command = ("crawl", "directory", "-a", f"sites={sites}", *HURRY, *flags(settings), *arguments)
        return self.run("scrapy", *command, cwd=REPOSITORY)

    def directory(self):
        return json.loads((self.output / "directory.json").read_text(encoding="utf-8"))

    def crawled(self):
        """What a build would read from the store: a StoredSite by site id."""
        return {crawl.site.id: crawl for crawl in read_sites([self.store])}


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def flags(settings):
    return [part for name, value in settings.items() for part in ("-s", f"{name}={value}")]


def site_list(*sites):
    """TOML for sites that are each a start URL or a dict of keys."""
    tables = [{"start": site} if isinstance(site, str) else site for site in sites]
    return "".join("[[site]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in table.items()) for table in tables)
