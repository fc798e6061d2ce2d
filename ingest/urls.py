from django.contrib import admin
from django.contrib.auth.views import LogoutView
from django.urls import URLPattern, URLResolver, include, path

from ingest import accounts
from ingest.manage import adding, collections, following

admin.site.site_header = admin.site.site_title = "TeVo + fokas"
admin.site.site_url = "/manage/"

_run = [
    path("", following.show, name="run"),
    path("refused.csv", following.refused, name="run-refused"),
    path("cancel/", following.cancel, name="run-cancel"),
    path("retry/", following.retry, name="run-retry"),
    path("withdraw/", following.withdraw, name="run-withdraw"),
]
_collection: list[URLPattern | URLResolver] = [
    path("", collections.overview, name="manage-collection"),
    path("describe/", collections.describe, name="manage-describe"),
    path("add/", adding.choose, name="manage-add"),
    path("upload/", adding.upload, name="manage-upload"),
    path("preview/", adding.preview, name="manage-preview"),
    path("rebuild/", collections.rebuild, name="manage-rebuild"),
    path("delete/", collections.delete, name="manage-delete"),
    path("runs/<int:pk>/", include(_run)),
]
site: list[URLPattern | URLResolver] = [
    path("sign-in/", accounts.sign_in, name="login"),
    path("sign-out/", LogoutView.as_view(), name="logout"),
    # This stands before Django's own form, which has no throttle.
    path("admin/login/", accounts.sign_in),
    path("first-admin/<str:secret>/", accounts.make_first_admin, name="first-admin"),
    path("account/", accounts.account, name="account"),
    path("account/token/", accounts.change_token, name="account-token"),
    path("manage/", collections.index, name="manage"),
    path("manage/new/", collections.new, name="manage-new"),
    path("manage/c/<slug:slug>/", include(_collection)),
]
