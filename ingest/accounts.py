"""Signing in, the first admin, and each user's own page."""

from typing import Any

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from rest_framework.authtoken.models import Token

from ingest import first_admin, throttle
from ingest.models import Collection


class SignInForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        """A try is counted before the password is checked, so that many at once gain nothing.

        The tight limit is for one name from one address: a stranger cannot lock a user out, nor
        one user's slips a whole reading room.
        """
        assert self.request
        address = throttle.address(self.request)
        name = self.cleaned_data.get("username", "").casefold()
        tries = [("failed sign-ins", f"{address} {name}"), ("sign-ins from here", address)]
        for what, who in tries:
            throttle.spend(what, who)
        cleaned = super().clean()
        if self.get_user():
            for what, who in tries:
                throttle.refund(what, who)
        return cleaned


sign_in = LoginView.as_view(authentication_form=SignInForm)


@never_cache
def make_first_admin(request: HttpRequest, secret: str) -> HttpResponse:
    with transaction.atomic():
        if not first_admin.accepts(secret):
            raise Http404("This link has been used, or is not the one that `tevo serve` printed.")
        form: UserCreationForm[User] = UserCreationForm(request.POST or None)
        if not form.is_valid():
            return render(request, "registration/first_admin.html", {"form": form})
        form.instance.is_staff = form.instance.is_superuser = True
        user = form.save()
    first_admin.withdraw()
    auth.login(request, user)
    return redirect("manage")


@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    form = PasswordChangeForm(request.user, request.POST or None)
    form.fields["old_password"].widget.attrs.pop("autofocus")
    if form.is_bound:
        throttle.spend("failed sign-ins", throttle.caller(request))
    if form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        messages.success(request, "Your password has been changed.")
        return redirect("account")
    context = {
        "form": form,
        "token": Token.objects.filter(user=request.user).first(),
        "closed": Collection.objects.open_to(request.user).filter(public=False),
    }
    return render(request, "registration/account.html", context)


@require_POST
@login_required
def change_token(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    with transaction.atomic():
        Token.objects.filter(user=request.user).delete()
        if "revoke" not in request.POST:
            Token.objects.get_or_create(user=request.user)
    return redirect("account")
