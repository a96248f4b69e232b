"""The tutorial works as it is written."""

import os
import re
import subprocess

from tests.release.files import Published
from tests.support.commands import BIN, REPOSITORY, TIMEOUT

TUTORIAL = (REPOSITORY / "docs/tutorial.md").read_text(encoding="utf-8")


def test_a_reader_who_follows_it_gets_the_corrected_directory(project):
    (project.folder / "examples").symlink_to(REPOSITORY / "examples")
    environment = project.env | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    for language, text in re.findall(r"```(\w+)\n(.*?)```", TUTORIAL, re.DOTALL):
        if language == "toml":
            project.write("out/demo/curation.toml", text)
        else:
            subprocess.run(text, shell=True, check=True, cwd=project.folder, env=environment, timeout=TIMEOUT)

    published = Published(project.folder / "out/demo/site")
    assert "Ecology conferences" in published.text("index.html")
    assert len({entry["site"] for entry in published.folders["registration"]["pages"]}) == 6
    assert published.folders["venue"]["name"] == "Venue and Hotels"
    assert published.destination("accommodation") == "venue"
    assert "sponsors" not in published.folders
    assert published.data["folders"][0]["id"] == "dates"
    assert "submission" in published.folders_of("http://satoyama.example/taikai12/youkou.html")
