"""Readers: one module for each file format, each a generator of records."""
