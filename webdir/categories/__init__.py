"""What kind of page a URL leads to."""
