"""Questions about a site that take further requests to answer: is this the page, has it moved, is it down?

A check is a generator. It yields a `Probe` for each request that it needs, is sent the answer, and returns its
finding. So it reads from top to bottom, and can be tested without a network. Answers to probes are never stored.
"""

from collections.abc import Generator
from dataclasses import dataclass
from typing import TypeVar

from webdir.crawl.responses import Answer

Finding = TypeVar("Finding")


@dataclass(slots=True, eq=False)
class Probe:
    url: str
    wants_body: bool = False
    """Whether the answer is wanted as bytes, and not read as a page."""
    body: bytes = b""


Check = Generator[Probe, Answer, Finding]
