"""Crawl related sites and publish one directory of their pages, by purpose."""

from webdir.addon import Addon

__all__ = ["Addon"]
