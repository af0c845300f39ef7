from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

PAGE_SIZE = 50


def page_of(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> "Page[Any]":
    """Return the page that the query string asks for. `pager.html` draws the links."""
    return Paginator(rows, size).get_page(request.GET.get("page"))
