from django.urls import path

from fokas.keeping import api, views

pages = [
    path("keep/search/", views.save_search, name="save-search"),
    path("keep/document/", views.add_to_list, name="add-to-list"),
]
routes = [
    path("cite/", api.Cite.as_view(), name="api-cite"),
    path("cite.bib", api.CiteBibtex.as_view(), name="api-cite-bib"),
    path("cite.ris", api.CiteRis.as_view(), name="api-cite-ris"),
]
site = [
    path("kept/", views.kept, name="kept"),
    path("kept/searches.csv", views.export_searches, name="searches-csv"),
    path("kept/searches/<int:pk>/forget/", views.forget_search, name="forget-search"),
    path("kept/lists/<int:pk>/", views.show_list, name="list"),
    path("kept/lists/<int:pk>/rename/", views.rename_list, name="rename-list"),
    path("kept/lists/<int:pk>/delete/", views.delete_list, name="delete-list"),
    *(
        path(f"kept/lists/<int:pk>.{end}", views.export_list, {"ending": end}, name=f"list-{end}")
        for end in ("csv", *api.FILES)
    ),
    path("kept/entries/<int:pk>/", views.change_entry, name="change-entry"),
]
