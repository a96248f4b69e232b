"""The one way in which HTML is rendered, so that crawled text is escaped on every page."""

import jinja2
from jinja2.bccache import Bucket


class _CompiledTemplates(jinja2.BytecodeCache):
    """Compiling takes longer than rendering a small directory, so a process that builds again does it once."""

    def __init__(self) -> None:
        self._compiled: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._compiled.get(bucket.key, b""))  # which drops it if the source has changed

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._compiled[bucket.key] = bucket.bytecode_to_string()


_COMPILED = _CompiledTemplates()


def html_environment(loader: jinja2.BaseLoader | None = None) -> jinja2.Environment:
    """A Jinja environment that escapes every value and refuses unknown names. By default it has the shipped pages."""
    return jinja2.Environment(
        loader=loader or jinja2.PackageLoader("webdir.templates", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_COMPILED,
    )
