from grading.models import Study
from ordering.store.finding import find_named


def find_study(name: str) -> Study:
    return find_named(Study.objects.select_related("collection"), name, "study", within="collection__name")
