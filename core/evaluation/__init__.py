"""Scores against gold data, and the training of what ships."""
