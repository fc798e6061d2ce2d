"""Temporal co-references: the other names of a name."""
