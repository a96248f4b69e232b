"""From a directory to the files that visitors and editors read."""
