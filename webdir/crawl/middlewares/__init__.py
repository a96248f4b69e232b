"""The downloader middlewares of the directory spider."""
