"""TeVo: a word's senses over time."""
