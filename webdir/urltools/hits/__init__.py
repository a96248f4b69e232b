"""Reading hits from what users have: URL lists, tables, JSON, saved pages and crawl stores."""

from webdir.urltools.hits.hit import Hit, Warn, parse_hit
from webdir.urltools.hits.sources import read_hits

__all__ = ["Hit", "Warn", "parse_hit", "read_hits"]
