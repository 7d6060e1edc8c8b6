"""Processes, files, packages and the cache."""
