"""Collections, documents, runs and the steps that build them."""
