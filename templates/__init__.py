"""Installed as `webdir.templates`."""
