from fokas.keeping.models import Entry, ReadingList, SavedSearch

__all__ = ["Entry", "ReadingList", "SavedSearch"]
