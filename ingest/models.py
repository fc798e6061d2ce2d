"""What cannot be recomputed: collections, documents as printed, and the record of each run."""

import uuid
from pathlib import Path
from typing import Self

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, Group, User
from django.db import models
from django.db.models import Q
from django.urls import reverse

from core.parameters import PRESETS


class Collections(models.QuerySet["Collection"]):
    def open_to(self, user: User | AnonymousUser) -> Self:
        """The one rule of access: public, or named, or in a named group, or staff."""
        if isinstance(user, AnonymousUser):
            return self.filter(public=True)
        if user.is_staff:
            return self.all()
        named = Q(readers=user) | Q(groups__in=user.groups.all())
        return self.filter(Q(public=True) | named).distinct()


class Collection(models.Model):
    slug = models.SlugField(
        "short name", unique=True, help_text="Used in web addresses and commands."
    )
    title = models.CharField(max_length=200, blank=True)
    description = models.TextField(blank=True)
    note = models.TextField(
        "note on dates and gaps", blank=True, help_text="Readers see this under every chart."
    )
    public = models.BooleanField(
        default=False, help_text="Anyone who reaches the site may read it."
    )
    readers = models.ManyToManyField(User, blank=True, related_name="+")
    groups = models.ManyToManyField(Group, blank=True, related_name="+")
    preset = models.CharField(max_length=20, default="default", choices=[(p, p) for p in PRESETS])
    repair = models.BooleanField("repair OCR", default=True)
    key = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    build = models.CharField(max_length=40, blank=True, editable=False)

    objects = Collections.as_manager()

    class Meta:
        ordering = ["slug"]

    def __str__(self) -> str:
        return self.title or self.slug

    def get_absolute_url(self) -> str:
        return reverse("collection", args=[self.slug])

    @property
    def folder(self) -> Path:
        return Path(settings.TEVO_HOME, "collections", self.key.hex)


class Status(models.TextChoices):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = [Status.WAITING, Status.RUNNING]


class Run(models.Model):
    """One ingest or rebuild. A collection's runs take their turns in order."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="runs")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    key = models.UUIDField(default=uuid.uuid4, unique=True)
    roots = models.JSONField(default=list)  # [path, origin] for each file or folder
    options = models.JSONField(default=dict)
    replace = models.BooleanField(default=False)
    rebuild = models.BooleanField(default=False)
    undoes = models.ForeignKey("self", models.CASCADE, null=True, related_name="undone_by")
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    planned = models.JSONField(default=list)  # the stages whose steps have been made
    error = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)
    started = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.collection.slug, self.pk])

    @property
    def purpose(self) -> str:
        if self.undoes_id:
            return f"Withdraw the documents of run {self.undoes_id}"
        names = [Path(origin).name for _, origin in self.roots]
        more = f" and {len(names) - 3:,} more" if len(names) > 3 else ""
        return f"Add {', '.join(names[:3])}{more}" if names else "Rebuild"

    @property
    def unfinished(self) -> bool:
        return self.status in UNFINISHED

    @property
    def scratch(self) -> Path:
        return self.collection.folder / "runs" / self.key.hex


class Leased(models.Model):
    """Work that one process holds at a time, for as long as it renews its lease."""

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    sent = models.DateTimeField(null=True)
    lease = models.DateTimeField(null=True)
    error = models.TextField(blank=True)

    class Meta:
        abstract = True


class Step(Leased):
    run = models.ForeignKey(Run, models.CASCADE, related_name="steps")
    stage = models.CharField(max_length=30)
    part = models.JSONField(default=dict)
    result = models.JSONField(default=dict)
    started = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Step {self.pk} ({self.stage})"


class Question(Leased):
    """Work that a reader is waiting for. The answer is kept in the build, and this row deleted."""

    key = models.CharField(max_length=64, unique=True)
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="+")
    build = models.CharField(max_length=40)
    function = models.CharField(max_length=200)
    arguments = models.JSONField()
    background = models.BooleanField(default=False)  # long work, which gives way to ingests

    def __str__(self) -> str:
        return f"Question {self.pk} ({self.function})"


class Problem(models.Model):
    """A file or record that was refused."""

    step = models.ForeignKey(Step, models.CASCADE, related_name="problems")
    file = models.TextField()
    line = models.PositiveIntegerField(null=True)
    cause = models.TextField()

    class Meta:
        ordering = ["file", "line", "pk"]

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.cause}"


class Document(models.Model):
    """One version of a document. Its content never changes; a new version is a new row."""

    class State(models.IntegerChoices):
        READ = 0  # its run has not yet checked its id
        LIVE = 1
        WITHDRAWN = 2

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="documents")
    step = models.ForeignKey(Step, models.CASCADE, related_name="documents")
    state = models.PositiveSmallIntegerField(choices=State, default=State.READ)
    replaces = models.BigIntegerField(null=True)
    identifier = models.CharField(max_length=500)
    digest = models.CharField(max_length=32)
    origin = models.TextField()
    line = models.PositiveIntegerField(null=True)
    characters = models.PositiveIntegerField()
    date = models.CharField(max_length=30, blank=True)
    title = models.TextField(blank=True)
    # JSON as text keeps the order of the fields, which PostgreSQL's jsonb would not.
    metadata = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["collection", "identifier"], condition=Q(state=1), name="one_live_version"
            )
        ]
        indexes = [models.Index(fields=["collection", "identifier", "state"])]

    def __str__(self) -> str:
        return self.identifier


class Text(models.Model):
    """A version's text as printed. It stands apart so that a change of state does not copy it."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True)
    printed = models.TextField()

    def __str__(self) -> str:
        return self.printed[:40]


class Allowance(models.Model):
    """How much of a rate limit one caller has used, until a time."""

    key = models.CharField(max_length=64, primary_key=True)
    used = models.PositiveIntegerField(default=0)
    until = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return self.key
