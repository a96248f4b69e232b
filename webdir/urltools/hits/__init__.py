"""Reading hits from what users have: URL lists, tables, JSON, sitemaps, bookmarks, saved pages and crawl stores."""

from webdir.sites.url_tables import Warn
from webdir.urltools.hits.hit import Hit, parse_hit
from webdir.urltools.hits.sources import ReadOptions, read_hits

__all__ = ["Hit", "ReadOptions", "Warn", "parse_hit", "read_hits"]
