"""What a test needs of the machine. With WEBDIR_TESTS_NEED_ALL=1, as in CI, its absence fails and does not skip."""

import importlib.util
import os
import shutil
import socket
import time
from contextlib import contextmanager

import pytest


def missing(reason):
    if os.environ.get("WEBDIR_TESTS_NEED_ALL") == "1":
        pytest.fail(f"{reason}, and WEBDIR_TESTS_NEED_ALL=1 allows no skip", pytrace=False)
    pytest.skip(reason, allow_module_level=True)


def find_program(*names):
    return next(filter(None, map(shutil.which, names)), None) or missing(f"{names[0]} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


@contextmanager
def service(process, port):
    """Waits until a process that was just started listens on loopback, and ends it afterwards."""

    def is_listening():
        assert process.poll() is None, f"{process.args} ended"
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with process:
        try:
            wait_for(is_listening)
            yield
        finally:
            process.terminate()


def need_module(name):
    if not importlib.util.find_spec(name):
        missing(f"the Python package {name} is not installed")
