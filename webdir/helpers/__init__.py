"""Small tools that any layer may use. None of them knows of sites, pages or folders."""
