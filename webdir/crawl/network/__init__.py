"""Connections: the download handler, certificates, servers' addresses, and why a download failed."""
