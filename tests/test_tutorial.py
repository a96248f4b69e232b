"""The tutorial works as it is written."""

import json
import os
import re
import subprocess
from urllib.request import ProxyHandler, Request, build_opener

from parsel import Selector

from tests.release.files import Published
from tests.support.commands import BIN, REPOSITORY, TIMEOUT

TUTORIAL = (REPOSITORY / "docs/tutorial.md").read_text(encoding="utf-8")


def correct_and_publish(address):
    """Send what the screen's script sends for the tutorial's steps."""
    opener = build_opener(ProxyHandler({}))
    state = json.loads(Selector(opener.open(address).read().decode()).css("#edit-data::text").get())
    tops = [folder["id"] for folder in state["folders"] if not folder["parent"]]
    assert "dates" in tops[1:]
    others = [id_ for id_ in tops if id_ not in ("dates", "sponsors")]
    headers = {"Origin": "/".join(address.split("/")[:3]), "Content-Type": "application/json"}
    for action, arguments in [
        ("merge_folder", {"folder": "accommodation", "to": "venue"}),
        ("word_folder", {"folder": "venue", "name": "Venue and Hotels"}),
        ("hide_folder", {"folder": "sponsors"}),
        ("order_folders", {"folders": " ".join(["dates", *others])}),
        ("publish", {}),
    ]:
        body = json.dumps(arguments | {"revision": state["revision"]}).encode()
        state = json.load(opener.open(Request(f"{address}edit/{action}", body, headers), timeout=TIMEOUT))


def test_a_reader_who_follows_it_gets_the_corrected_directory(project):
    (project.folder / "examples").symlink_to(REPOSITORY / "examples")
    folder = project.folder / "out/ecology"
    folder.mkdir(parents=True)
    there = {"cwd": folder, "env": project.env | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}}
    for language, text in re.findall(r"```(\w+)\n(.*?)```", TUTORIAL, re.DOTALL):
        if text.startswith("title"):
            settings = folder / "webdir.toml"
            settings.write_text(settings.read_text().replace('# title = "Our Directory"\n', text))
        elif language == "toml":
            assert text in (folder / "curation.toml").read_text()
        elif text == "webdir edit\n":
            with subprocess.Popen([*text.split(), "--no-browser"], stdout=subprocess.PIPE, text=True, **there) as edit:
                try:
                    correct_and_publish(next(line.split()[-1] for line in edit.stdout if line.startswith("Edit at")))
                finally:
                    edit.terminate()
        else:
            subprocess.run(text, shell=True, check=True, timeout=TIMEOUT, **there)

    published = Published(folder / "out/site")
    assert "Ecology conferences" in published.text("index.html")
    assert len({entry["site"] for entry in published.folders["registration"]["pages"]}) == 6
    assert published.folders["venue"]["name"] == "Venue and Hotels"
    assert published.destination("accommodation") == "venue"
    assert "sponsors" not in published.folders
    assert published.data["folders"][0]["id"] == "dates"
