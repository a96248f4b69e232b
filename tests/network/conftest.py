import pytest

from tests.support import Project

# Looks up made-up names without a name server.
HOSTS = """
import socket

look_up = socket.getaddrinfo

def made_up(host, *arguments, **named):
    if host.endswith("missing.test"):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    if host.endswith("silent.test"):
        raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")
    if host.endswith(".test"):
        host = "::1" if host.endswith("six.test") else "127.0.0.1"
    return look_up(host, *arguments, **named)

socket.getaddrinfo = made_up
"""


@pytest.fixture(scope="module")
def new_project(tmp_path_factory):
    """Makes a project in whose commands each name under `.test` is the loopback address."""

    def make():
        project = Project(tmp_path_factory.mktemp("network"))
        project.env["PYTHONPATH"] = str(project.write("hosts/sitecustomize.py", HOSTS).parent)
        return project

    return make
