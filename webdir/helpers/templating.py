"""The one way in which HTML is rendered, so that crawled text is escaped on every page."""

import jinja2


def html_environment(loader: jinja2.BaseLoader | None = None) -> jinja2.Environment:
    """A Jinja environment that escapes every value and refuses unknown names. By default it has the shipped pages."""
    return jinja2.Environment(
        loader=loader or jinja2.PackageLoader("webdir.templates", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
