"""The Scrapy extensions: progress, publishing at the end, and feeding on a host project's spider."""
