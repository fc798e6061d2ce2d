"""fokas: search that knows former names."""
