"""These views list, invite and remove the members who may see a collection."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from fusion_site.accounts import invitations
from fusion_site.accounts.forms import InvitationForm
from fusion_site.accounts.views.account import show_link, signed_in
from ordering.views.access import get_collection
from ordering.views.paging import page_of


@never_cache
def members(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request, collection_id)
    form = InvitationForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        path = invitations.invite(collection, signed_in(request), form.cleaned_data["note"])
        return show_link(request, f"An invitation to {collection.name}", path, request.path)
    waiting = invitations.open_invitations().filter(collection=collection).select_related("sender")
    context = {
        "collection": collection,
        "form": form,
        "page": page_of(request, collection.members.order_by("username")),
        "invitations": waiting.order_by("id"),
    }
    return render(request, "accounts/members.html", context)


def remove(request: HttpRequest, collection_id: int, researcher_id: int) -> HttpResponse:
    collection = get_collection(request, collection_id)
    member = get_object_or_404(collection.members, id=researcher_id)
    if request.method != "POST":
        context = {"collection": collection, "member": member}
        return render(request, "accounts/remove.html", context)
    if not invitations.remove_member(collection, member):
        messages.error(request, "A collection needs at least one member. Invite a colleague first.")
    elif member == request.user:
        messages.success(request, f"You have left {collection.name}.")
        return redirect("collections")
    else:
        messages.success(request, f"{member.username} is no longer a member.")
    return redirect("members", collection.id)


@require_POST
def withdraw(request: HttpRequest, collection_id: int, invitation_id: int) -> HttpResponse:
    collection = get_collection(request, collection_id)
    collection.invitations.filter(id=invitation_id).delete()
    messages.success(request, "The invitation is withdrawn.")
    return redirect("members", collection.id)
