import subprocess

import pytest

from tests.support import find_program, html, need_module, redirect
from tests.support.system import free_port, service

SETTINGS = """
BOT_NAME = "shop"
SPIDER_MODULES = ["shop.spiders"]
ITEM_PIPELINES = {"shop.pipelines.Prices": 300}
ADDONS = {"webdir.Addon": 500}
USER_AGENT = "shopbot"
DOWNLOAD_DELAY = 0
AUTOTHROTTLE_ENABLED = False
TELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False
LOG_LEVEL = "WARNING"
"""

PIPELINES = """
from scrapy.exceptions import DropItem

class Prices:
    def process_item(self, item):
        if not isinstance(item, dict):
            raise DropItem("no product", log_level="DEBUG")
        return item | {"price": 1}
"""

SPIDERS = """
import json
import logging
import signal
import sys
from pathlib import Path

import scrapy

HANDLED, handle = set(), signal.signal
signal.signal = lambda number, handler: HANDLED.add(int(number)) or handle(number, handler)

class Products(scrapy.Spider):
    name = "products"

    def __init__(self, urls, **arguments):
        super().__init__(start_urls=urls.split(","), **arguments)

    def parse(self, response):
        yield {"url": response.url, "title": response.css("title::text").get()}
        yield from response.follow_all(css="a")

    def closed(self, reason):
        settings = {name: repr(value) for name, value in self.settings.copy_to_dict().items()}
        loggers = [logging.root, *map(logging.getLogger, list(logging.root.manager.loggerDict))]
        filtered = [logger.name for logger in loggers if logger.filters]
        seen = {"settings": settings, "modules": sorted(sys.modules), "filtered": filtered, "signals": sorted(HANDLED)}
        Path("seen.json").write_text(json.dumps(seen))
"""


@pytest.fixture
def host(project):
    """Someone else's Scrapy project, with the add-on."""
    project.write("scrapy.cfg", "[settings]\ndefault = shop.settings\n")
    for name, text in {"__init__": "", "settings": SETTINGS, "pipelines": PIPELINES, "spiders": SPIDERS}.items():
        project.write(f"shop/{name}.py", text)
    return project


@pytest.fixture
def meetings(serve):
    """Four sites on one server. Its `sites` are their URLs, separated by commas."""
    server, topics = serve(), ("Registration", "Venue", "Program")
    for site in "abcd":
        links = [(topic.lower(), topic) for topic in topics]
        server.routes[f"/{site}/"] = html(f"Meeting {site}", *links, ("signup", "Sign up"))
        server.routes[f"/{site}/signup"] = redirect("registration")
        server.routes |= {f"/{site}/{path}": html(topic, body=f"<p>{topic} of {site}</p>") for path, topic in links}
    server.sites = ",".join(server.url(f"/{site}/") for site in "abcd")
    return server


@pytest.fixture
def redis_url(tmp_path):
    need_module("scrapy_redis")
    port = free_port()
    command = [find_program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with service(subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL), port):
        yield f"redis://127.0.0.1:{port}"
