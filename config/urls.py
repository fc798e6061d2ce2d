"""Every address of the site. Each app has ``pages`` and ``routes`` under one collection."""

from django.contrib import admin
from django.urls import include, path
from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularJSONAPIView

from config import health
from fokas import api, views
from fokas import urls as fokas
from fokas.keeping import urls as keeping
from ingest import urls as ingest
from tevo import urls as tevo

urlpatterns = [
    path("", views.front, name="front"),
    path("c/<slug:slug>/", include([*fokas.pages, *tevo.pages, *keeping.pages])),
    path("api/", TemplateView.as_view(template_name="api.html"), name="api-docs"),
    path("api/schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
    path("api/collections/", api.Collections.as_view(), name="api-collections"),
    path("api/collections/<slug:slug>/", include([*fokas.routes, *tevo.routes, *keeping.routes])),
    path("", include([*ingest.site, *keeping.site])),
    path("health/", health.report, name="health"),
    path("admin/", admin.site.urls),
]
