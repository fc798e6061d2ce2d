"""What a historian takes away: citations, saved searches, and lists of documents with notes."""
