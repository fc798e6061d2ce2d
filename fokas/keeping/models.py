"""What one user keeps.

Collections and documents are named as addresses name them, by slug and by the record's own id.
So a note outlives a rebuild, and even the removal of its collection. Nothing of a document is
copied: it is looked up each time, for those who may still read it.
"""

from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

LONGEST = {"name": 200, "note": 20_000}


class SavedSearch(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="saved_searches")
    name = models.CharField(max_length=LONGEST["name"])
    collection = models.SlugField()
    address = models.TextField()  # the page's path and query, which hold the whole view
    saved = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-saved"]

    def __str__(self) -> str:
        return self.name


class ReadingList(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="reading_lists")
    name = models.CharField(max_length=LONGEST["name"])
    changed = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-changed"]
        constraints = [models.UniqueConstraint(fields=["user", "name"], name="one_list_of_a_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("list", args=[self.pk])


class Entry(models.Model):
    reading_list = models.ForeignKey(ReadingList, models.CASCADE, related_name="entries")
    collection = models.SlugField()
    document = models.CharField(max_length=500)
    note = models.TextField(blank=True)
    added = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["reading_list", "collection", "document"], name="once_in_a_list"
            )
        ]

    def __str__(self) -> str:
        return self.document
