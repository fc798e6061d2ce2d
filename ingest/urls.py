from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.generic import RedirectView

from ingest import accounts

site = [
    path("sign-in/", accounts.sign_in, name="login"),
    path("sign-out/", LogoutView.as_view(), name="logout"),
    # This stands before Django's own form, which has no throttle.
    path("admin/login/", accounts.sign_in),
    path("first-admin/<str:secret>/", accounts.make_first_admin, name="first-admin"),
    path("account/", accounts.account, name="account"),
    path("account/token/", accounts.change_token, name="account-token"),
    path("manage/", RedirectView.as_view(url="/admin/"), name="manage"),
]
