"""The work on one site: from its stored pages to the summary that the work across sites reads."""
