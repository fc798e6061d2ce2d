"""Dates, tokens, OCR repair and the lexicon."""
