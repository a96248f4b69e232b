"""From crawled sites to a tree of folders."""
