"""Reading hits from what users have: URL lists, tables, JSON, saved pages and crawl stores."""

from webdir.urltools.hits.hit import Complain, Hit, parse_hit
from webdir.urltools.hits.sources import read_hits

__all__ = ["Complain", "Hit", "parse_hit", "read_hits"]
