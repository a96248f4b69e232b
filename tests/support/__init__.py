"""What the tests share: sites on loopback, the commands, and stores written with no network."""

from tests.support.commands import Project, Result, files_in, site_list
from tests.support.server import Reply, Request, SiteServer, html, redirect
from tests.support.stores import write_store
from tests.support.system import find_program, missing, need_module

__all__ = [
    "Project",
    "Reply",
    "Request",
    "Result",
    "SiteServer",
    "files_in",
    "find_program",
    "html",
    "missing",
    "need_module",
    "redirect",
    "site_list",
    "write_store",
]
