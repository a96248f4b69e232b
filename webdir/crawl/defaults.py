"""The Scrapy settings that the directory spider brings with it. Whatever a host project sets wins."""

import logging
from collections.abc import Sequence
from importlib.metadata import version
from uuid import uuid4

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from webdir.errors import WebdirError
from webdir.options import Options
from webdir.sites.site import Site

ROBOT_NAME = "webdir"

VALUES: dict[str, bool | float | str] = {
    "USER_AGENT": f"{ROBOT_NAME}/{version('webdir')} (a crawler that builds a directory of links; Scrapy)",
    "ROBOTSTXT_OBEY": True,
    "AUTOTHROTTLE_ENABLED": True,
    "AUTOTHROTTLE_START_DELAY": 1.0,
    "DOWNLOAD_DELAY": 0.5,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 2,
    # Each open site has only a few requests under way. Under a common limit, those of slow hosts would fill it.
    "CONCURRENT_REQUESTS": 0,
    # That bounds the responses in memory too, whereas one large page would fill this limit and hold up every site.
    "RESPONSE_MAX_ACTIVE_SIZE": 0,
    # What later versions of Scrapy will do anyway. Without it, 2.20 warns of that.
    "DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS": True,
    # The build blocks the event loop, when there is nothing else to do.
    "EVENT_LOOP_LAG_THRESHOLD": 0.0,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "DOWNLOAD_TIMEOUT": 30.0,
    "DOWNLOAD_MAXSIZE": 10 * 1024 * 1024,
    # Browsers have dropped this key exchange. A server that is offered it may choose it, with a key too short to use.
    "DOWNLOADER_CLIENT_TLS_CIPHERS": "DEFAULT:!kDHE",
    "COOKIES_ENABLED": True,
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    # The frontier has put the requests in order already.
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
    # A response gives one item at most, and Scrapy starts this many tasks for each.
    "CONCURRENT_ITEMS": 1,
    # Failures are counted in the closing table.
    "RETRY_GIVE_UP_LOG_LEVEL": "INFO",
}

HANDLER = "webdir.crawl.network.handler.HttpHandler"
_SCRAPY_HANDLER = "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler"
_CATEGORY_PIPELINE = "webdir.pipelines.categories.CategoryPipeline"
_PAIR_PIPELINE = "webdir.pipelines.pairs.SuperSubPipeline"

OWN_PROCESS = "CRAWL_OWNS_PROCESS"
"""A setting of webdir's `crawl` command: no script has started the crawl, so none listens to its signals."""
_HOOKS = ("ADDONS", "DOWNLOADER_MIDDLEWARES", "EXTENSIONS", "FEEDS", "FEED_URI", "ITEM_PIPELINES", "SPIDER_MIDDLEWARES")
_CONSOLES = {
    "REMOTE_CONTROL_ENABLED": "scrapy.extensions.remote_control.RemoteControl",
    "TELNETCONSOLE_ENABLED": "scrapy.extensions.telnet.TelnetConsole",
}

COMPONENTS: dict[str, dict[str, int | None]] = {
    "DOWNLOADER_MIDDLEWARES": {
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
        "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": None,
        "webdir.crawl.middlewares.unneeded.UnneededDownloadsMiddleware": 40,
        "webdir.crawl.middlewares.robots.RobotsMiddleware": 100,
        "webdir.crawl.middlewares.accept_language.LanguageMiddleware": 410,
        "webdir.crawl.middlewares.backoff.BackoffMiddleware": 560,
        # It sees an answer when that has been decompressed, and before it is retried.
        "webdir.crawl.middlewares.cookies.CookiesMiddleware": 570,
        "webdir.crawl.middlewares.stopping.StoppingMiddleware": 575,
    },
    # Ahead of a host's pipelines, which were written for other items and may drop or fail on a Page.
    "ITEM_PIPELINES": {
        _CATEGORY_PIPELINE: -30,
        _PAIR_PIPELINE: -20,
        "webdir.pipelines.store.StorePipeline": -10,
    },
    "EXTENSIONS": {
        "webdir.crawl.extensions.progress.Progress": 500,
        "webdir.crawl.extensions.close.CloseHook": 510,
    },
}


def apply_defaults(settings: BaseSettings, *, is_subclass: bool = False) -> None:
    settings.setdict(VALUES, priority="addon")
    _check_values(settings)
    if not settings.getpriority("DEFAULT_REQUEST_HEADERS"):
        settings["DEFAULT_REQUEST_HEADERS"].set("Accept-Language", None, priority="addon")
    for scheme in _schemes_of_scrapy(settings):
        settings["DOWNLOAD_HANDLERS"].set(scheme, HANDLER, priority="addon")
    # Where a host schedules through scrapy-redis, a site's requests must still come back to this process.
    settings.set("SCHEDULER_QUEUE_KEY", f"%(spider)s:requests:{uuid4().hex}", priority="addon")
    unneeded = _drop_unneeded(settings) if _is_alone(settings) and not is_subclass else ()
    for name, components in COMPONENTS.items():
        for path, priority in components.items():
            if path not in unneeded:
                settings.setdefault_in_component_priority_dict(name, load_object(path), priority)


def _is_alone(settings: BaseSettings) -> bool:
    """Whether no feed, log or code of the user's can see the items."""
    is_logged = settings["LOG_LEVEL"] in ("DEBUG", logging.DEBUG)
    return settings.getbool(OWN_PROCESS) and not is_logged and not any(settings[name] for name in _HOOKS)


def _drop_unneeded(settings: BaseSettings) -> tuple[str, ...]:
    """Takes out those of Scrapy's components that would do nothing, and returns ours that would."""
    # They act on a spider's requests, and this spider hands its own straight to the engine.
    settings["SPIDER_MIDDLEWARES_BASE"].clear()
    # Even a console that is off is imported, with the server that it would run.
    for switch, extension in _CONSOLES.items():
        if not settings.getbool(switch):
            settings["EXTENSIONS_BASE"].pop(extension, None)
    return _CATEGORY_PIPELINE, _PAIR_PIPELINE  # the store does not keep their tags


def _schemes_of_scrapy(settings: BaseSettings) -> list[str]:
    """Those that Scrapy's usual handler would serve. A host project's own choice of handler stays."""
    handlers = settings.getwithbase("DOWNLOAD_HANDLERS")
    is_usable = settings.getbool("TWISTED_REACTOR_ENABLED") and not settings.getpriority(
        "DOWNLOADER_CLIENTCONTEXTFACTORY"
    )
    return [scheme for scheme in ("http", "https") if is_usable and handlers[scheme] == _SCRAPY_HANDLER]


def apply_job_settings(settings: BaseSettings, sites: Sequence[Site], options: Options) -> None:
    """Adds the components that only some crawls need, and checks what the sites ask of them."""
    _check_trust(settings, sites)
    if options.archive:
        # Last, so that the others treat its answers as they do a server's.
        middleware = load_object("webdir.crawl.middlewares.archive.ArchiveMiddleware")
        settings.setdefault_in_component_priority_dict("DOWNLOADER_MIDDLEWARES", middleware, 950)
    if any(site.render for site in sites):
        from webdir.crawl.middlewares.render import enable_rendering  # it needs an extra

        enable_rendering(settings)


def _check_trust(settings: BaseSettings, sites: Sequence[Site]) -> None:
    for site in sites:
        if (site.ca_file or not site.verify) and settings.getwithbase("DOWNLOAD_HANDLERS")["https"] != HANDLER:
            raise WebdirError(
                f"{site.id}: ca_file and verify need webdir's download handler, and the project has its own"
            )


def _check_values(settings: BaseSettings) -> None:
    """Scrapy would fail on `DOWNLOAD_DELAY=1s` with a traceback that names no setting."""
    readers = {
        bool: (settings.getbool, "1 or 0"),
        int: (settings.getint, "a whole number"),
        float: (settings.getfloat, "a number"),
    }
    for name, default in VALUES.items():
        if not isinstance(default, str) and isinstance(settings[name], str):
            read, expected = readers[type(default)]
            try:
                read(name)
            except ValueError as error:
                raise WebdirError(f"{name} must be {expected}, not {settings[name]!r}") from error
