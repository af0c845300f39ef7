"""Make the demo's study, on the fictional, model-written news in `sample.json` and `sample_more.json`."""

from pathlib import Path

from django.db import transaction

from fusion_site.models import Researcher
from grading.design import studies
from grading.models import Study
from grading.people import participants
from grading.work.simulation import simulate
from ordering.management.lookup import see_through
from ordering.models import Collection
from ordering.store.imports import start_import
from ordering.store.runs import DEFAULT_METHODS, start_run

# Eight sets in all, since a verdict needs six.
NEWS = [Path(__file__).parents[1] / name for name in ("sample.json", "sample_more.json")]
SIMULATED_ANNOTATORS = 2
SIMULATED_JUDGES = 3
PLACES_FOR_VISITORS = 2


@transaction.atomic
def create_sample_study(researcher: Researcher) -> Study:
    """Make an open study with simulated answers, so that its report is not empty, and room for real ones."""
    collection = Collection.objects.create(name="Sample news (fictional, model-written)")
    collection.members.add(researcher)
    see_through(start_import(collection, NEWS))
    see_through(start_run(collection, DEFAULT_METHODS))
    study = Study.objects.create(
        collection=collection,
        name="Sample study",
        seed=0,
        annotators_per_summary=SIMULATED_ANNOTATORS + PLACES_FOR_VISITORS,
        judges_per_summary=SIMULATED_JUDGES + PLACES_FOR_VISITORS,
    )
    studies.add_summaries(study)
    study.systems.set(collection.systems.all())
    studies.open_study(study)
    for participant, _ in [
        *participants.invite(study, SIMULATED_ANNOTATORS, annotates=True, simulated=True),
        *participants.invite(study, SIMULATED_JUDGES, judges=True, simulated=True),
    ]:
        simulate(participant)
    return study
