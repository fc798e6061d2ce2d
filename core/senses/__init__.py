"""Word senses over time: clusters, units and paths."""
