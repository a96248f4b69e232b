"""The crawl store: one SQLite file, and the only hand-over between crawling and building."""
