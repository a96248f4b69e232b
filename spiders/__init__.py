"""Installed as `webdir.spiders`."""
