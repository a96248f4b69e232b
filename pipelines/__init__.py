"""Installed as `webdir.pipelines`."""
