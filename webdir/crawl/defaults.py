"""The Scrapy settings that the directory spider brings with it. Whatever a host project sets wins."""

from importlib.metadata import version

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

VALUES: dict[str, bool | float | str] = {
    "USER_AGENT": f"webdir/{version('webdir')} (a crawler that builds a directory of links; Scrapy)",
    "ROBOTSTXT_OBEY": True,
    "AUTOTHROTTLE_ENABLED": True,
    "AUTOTHROTTLE_START_DELAY": 1.0,
    "DOWNLOAD_DELAY": 0.5,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 2,
    # Requests that wait for a slow host count towards this, so it leaves room for every open site's.
    "CONCURRENT_REQUESTS": 128,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "DOWNLOAD_TIMEOUT": 30,
    "DOWNLOAD_MAXSIZE": 10 * 1024 * 1024,
    "COOKIES_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    # The frontier has put the requests in order already.
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    # Failures are counted in the closing table.
    "RETRY_GIVE_UP_LOG_LEVEL": "INFO",
}

COMPONENTS: dict[str, dict[str, int | None]] = {
    "DOWNLOADER_MIDDLEWARES": {
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
        "webdir.crawl.resume.ResumeMiddleware": 40,
        "webdir.crawl.robots.RobotsMiddleware": 100,
    },
    "ITEM_PIPELINES": {
        "webdir.pipelines.categories.CategoryPipeline": 800,
        "webdir.pipelines.pairs.SuperSubPipeline": 810,
        "webdir.pipelines.store.StorePipeline": 900,
    },
    "EXTENSIONS": {
        "webdir.crawl.progress.Progress": 500,
        "webdir.crawl.close.CloseHook": 510,
    },
}


def apply_defaults(settings: BaseSettings) -> None:
    settings.setdict(VALUES, priority="addon")
    for name, components in COMPONENTS.items():
        for path, priority in components.items():
            settings.setdefault_in_component_priority_dict(name, load_object(path), priority)
