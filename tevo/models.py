"""What historians decide about the names and senses that were computed."""

from typing import Any, Self

from django.contrib.auth.models import User
from django.db import models

from ingest.models import Collection

_DONE = {
    "confirm": "confirmed",
    "reject": "rejected",
    "add": "added",
    "rename": "renamed",
    "merge": "merged",
    "hide": "hidden",
}


class Decisions(models.QuerySet["Decision"]):
    def standing(self, collection: Collection, subject: str) -> Self:
        return self.filter(collection=collection, subject=subject, undone=None)


class Decision(models.Model):
    """It names words and places in documents, never a computed id, so it outlives any build.

    It is undone by being marked so, which keeps the record of who decided what.
    """

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="decisions")
    subject = models.CharField(max_length=10, choices=[("name", "name"), ("sense", "sense")])
    action = models.CharField(max_length=10, choices=[(action, action) for action in _DONE])
    term = models.TextField()
    key = models.TextField()  # the term, folded
    details = models.JSONField()
    note = models.TextField(blank=True)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    by = models.CharField(max_length=150)  # the name outlives the account
    made = models.DateTimeField(auto_now_add=True)
    undone = models.DateTimeField(null=True)
    undone_by = models.CharField(max_length=150, blank=True)

    objects = Decisions.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        details = self.details
        if self.subject == "name":
            limits = (("from", details["first_year"]), ("up to", details["last_year"]))
            years = "".join(f" {word} {year}" for word, year in limits if year)
            return f"“{details['other']}” {self.done} as a name for “{self.term}”{years}"
        result = f" {'to' if self.action == 'rename' else 'into'} “{details['label']}”"
        sense = f"The sense “{details['was']}” of “{self.term}” {self.done}"
        return sense if self.action == "hide" else sense + result

    @property
    def done(self) -> str:
        return _DONE[self.action]

    def describe(self) -> dict[str, Any]:
        return {
            "id": self.pk,
            "action": self.action,
            "done": self.done,
            "text": str(self),
            "note": self.note,
            "by": self.by,
            "date": self.made.date().isoformat(),
        }
