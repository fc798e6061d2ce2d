"""The token store: shards, vocabulary and counts."""
