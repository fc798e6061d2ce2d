"""The query tree, its parser and the matcher."""
