"""Crawl related sites and publish one directory of their pages, by purpose."""
