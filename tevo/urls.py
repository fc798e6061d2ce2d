from django.urls import path

from tevo import api, deciding, views

pages = [
    path("senses/", views.word, name="senses"),
    path("senses/detail/", views.detail, name="sense-detail"),
    path("senses/compare/", views.compare, name="sense-compare"),
    path("senses/passages/", views.passages, name="sense-passages"),
    path("senses/decide/", deciding.decide_sense, name="decide-sense"),
    path("decisions/", deciding.log, name="decisions"),
    path("decisions/<int:pk>/undo/", deciding.undo, name="undo"),
]
routes = [
    path("senses/", api.Senses.as_view(), name="api-senses"),
    path("senses/uses/", api.Uses.as_view(), name="api-uses"),
    path("senses/passages/", api.Passages.as_view(), name="api-passages"),
    path("senses/passages.csv", api.PassagesCsv.as_view(), name="api-passages-csv"),
    path("senses/shares.csv", api.Numbers.as_view(), name="api-shares-csv"),
    path("senses/frequency.csv", api.Frequency.as_view(), name="api-frequency-csv"),
    path("senses/graph/", api.Graph.as_view(), name="api-graph"),
    path("senses/graph.graphml", api.GraphML.as_view(), name="api-graphml"),
    path("senses/similarity/", api.Similarity.as_view(), name="api-similarity"),
    path("senses/compare/", api.Comparison.as_view(), name="api-compare"),
    path("senses/compare.csv", api.ComparisonCsv.as_view(), name="api-compare-csv"),
]
