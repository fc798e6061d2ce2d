from django.urls import path

from fokas import api, discover_views, name_views, reading_views, views

pages = [
    path("", views.front, name="collection"),
    path("search/", views.search, name="search"),
    path("search/names/", views.sidebar, name="sidebar"),
    path("names/", name_views.name, name="name"),
    path("names/decide/", name_views.decide, name="decide-name"),
    path("documents/<path:id>/", reading_views.document, name="document"),
    path("gloss/", reading_views.gloss, name="gloss"),
    path("discover/", discover_views.discover, name="discover"),
    path("about/", discover_views.about, name="about"),
]
routes = [
    path("", api.Overview.as_view(), name="api-collection"),
    path("documents/", api.Documents.as_view(), name="api-documents"),
    path("documents/<path:id>/", api.Document.as_view(), name="api-document"),
    path("search/", api.Search.as_view(), name="api-search"),
    path("search/concordance/", api.Concordance.as_view(), name="api-concordance"),
    path("search/collocates/", api.Collocates.as_view(), name="api-collocates"),
    path("search/facets/", api.Facets.as_view(), name="api-facets"),
    path("search/export.csv", api.HitsCsv.as_view(), name="api-hits-csv"),
    path("search/export.jsonl", api.HitsJsonl.as_view(), name="api-hits-jsonl"),
    path("search/concordance.csv", api.LinesCsv.as_view(), name="api-lines-csv"),
    path("search/concordance.jsonl", api.LinesJsonl.as_view(), name="api-lines-jsonl"),
    path("search/timeline.csv", api.TimelineCsv.as_view(), name="api-timeline-csv"),
    path("names/", api.Names.as_view(), name="api-names"),
    path("names/timeline.csv", api.NamesCsv.as_view(), name="api-names-csv"),
    path("names/export.csv", discover_views.CoReferencesCsv.as_view(), name="api-coreferences-csv"),
    path("names/synonyms.txt", discover_views.Synonyms.as_view(), name="api-synonyms"),
    path("discover/words/", discover_views.Words.as_view(), name="api-discover-words"),
    path("discover/names/", discover_views.Names.as_view(), name="api-discover-names"),
    path("quality.csv", discover_views.QualityCsv.as_view(), name="api-quality-csv"),
    path("notes/", reading_views.Notes.as_view(), name="api-notes"),
    path("gloss/", reading_views.Gloss.as_view(), name="api-gloss"),
    path("suggest/", api.Suggestions.as_view(), name="api-suggest"),
]
