"""What the sites have changed, found by comparing the runs in the store. docs/changes.md gives the rules.

`timeline` is the stage of a build. It walks back through each site's runs with `site_history`, which has `snapshot`
say which page was which, `comparison` say how two versions differ, and `noise` say what is not worth telling.
"""
