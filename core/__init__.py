"""The processing core: plain Python, no Django."""
