"""Saved copies of sites, from which a crawl can be answered with no network."""
