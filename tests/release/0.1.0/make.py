"""Write this folder's store, output folder, label file and expected results. Run it with the release's own Python."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HERE = Path(__file__).resolve().parent
WEBDIR = Path(sys.executable).with_name("webdir")
PLACES = ("--store", "crawl.sqlite", "--output", "site", "--report", "review.html")
HURRY = ("-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0")
CORRECTIONS = ("--curation", "curation.toml", "-s", "WEBDIR_VOCABULARY_FILES=vocabulary.toml")


def webdir(*arguments, **options):
    return subprocess.run([WEBDIR, *arguments], cwd=HERE, check=True, stdout=subprocess.PIPE, **options).stdout


def reword(site, pattern, replacement):
    for path in site.rglob("*.html"):
        path.write_bytes(re.sub(pattern, replacement, path.read_bytes()))


def crawl_twice(sites):
    class Proxy(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            self.directory = str(sites)
            return super().translate_path(path.removeprefix("http:/"))

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        environment["http_proxy"] = environment["https_proxy"] = f"http://127.0.0.1:{proxy.server_port}"

        # A discovered folder gets its id under one name, and must keep it under another.
        reword(sites / "wetlands.example", rb"(?i)field trips", b"Field Outings")
        reword(sites / "rivers.example", rb"(?i)field trips", b"Field Outings")
        webdir("crawl", "sites.txt", *PLACES, *HURRY, env=environment)
        reword(sites / "rivers.example", b"Field Outings", b"Field Trips")

        # By the second crawl one site is down, one has a dead link, and one has lost most of its pages.
        shutil.rmtree(sites / "urban-trees.example")
        (sites / "rivers.example/forum/news.html").unlink()
        for name in ("access", "cfp", "committee", "dates", "keynote", "news"):
            shutil.rmtree(sites / "mori.example" / name)
        webdir("crawl", "sites.toml", *PLACES, *HURRY, *CORRECTIONS, env=environment)


def label():
    urls = [f"http://shop{number}.com/dried/kelp" for number in range(10)]
    urls += [f"http://school{number}.edu/kelp/giant" for number in range(15)]
    collect = ("senses", "collect", "kelp", "-", "--senses", "food,species", "--output", "labels.jsonl")
    webdir(*collect, input="\n".join(urls).encode())
    examples = [line for line in (HERE / "labels.jsonl").read_text(encoding="utf-8").splitlines() if '"url"' in line]
    answers = ["food" if "shop" in example else "species" for example in examples]
    webdir("senses", "label", "labels.jsonl", "--as", "script", input="\n".join(answers).encode() + b"\n")
    senses = ("--map", "food=product", "--map", "species=reference")
    webdir("senses", "learn", "labels.jsonl", "--output", "learned.toml", *senses)


def main():
    shutil.rmtree(HERE / "site", ignore_errors=True)
    for name in ("crawl.sqlite", "labels.jsonl", "learned.toml"):
        (HERE / name).unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        crawl_twice(shutil.copytree(HERE.parents[2] / "examples/sites", Path(folder, "sites")))
    label()
    hits = webdir("categorize", "hits.tsv", "--rules", "rules.toml", "--format", "jsonl")
    (HERE / "categories.jsonl").write_bytes(hits)
    for name in ("review.html", "crawl.sqlite.lock"):
        (HERE / name).unlink()
    shutil.rmtree(HERE / ".site.webdir", ignore_errors=True)


if __name__ == "__main__":
    main()
