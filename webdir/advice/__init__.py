"""Asking a language model to be the first editor. It leaves an advice file, which builds apply with no network."""
