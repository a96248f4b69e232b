"""Scrapy commands of this project. A host project keeps its own."""
