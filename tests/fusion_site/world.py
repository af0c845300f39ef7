"""A site with rows in every table, and the address of every page of it. All its users' text holds markup."""

import json
from dataclasses import dataclass, replace

from django.urls import URLResolver, get_resolver, reverse

from fusion_site.accounts import invitations, throttle, tokens
from fusion_site.models import Researcher
from grading.design import rules, studies
from grading.models import Answer, Item, Participant, Study
from grading.people import crowd
from grading.report import builds
from grading.work import consent
from grading.work.simulation import simulate
from ordering.jobs import worker
from ordering.models import Collection, Document, Summary, System
from ordering.store import runs
from ordering.store.imports import start_import
from tests.factories import hand_out, make_participant, make_system

# It breaks out of text, of either kind of attribute, and of a script.
MARKUP = "\"'></script><xss>"
PLACES = ["harbour", "valley", "market"]
EVENTS = ["The river rose", "Crews closed the bridge", "Families left their homes", "The water fell"]


@dataclass
class World:
    owner: Researcher
    annotator: Participant
    parameters: dict
    particular: dict

    def url(self, name, parameter_names):
        values = {**self.parameters, **self.particular.get(name, {})}
        return reverse(name, kwargs={parameter: values[parameter] for parameter in parameter_names})


def named_patterns(resolver=None):
    """Each URL's name, and the names of its parameters."""
    for pattern in (resolver or get_resolver()).url_patterns:
        if isinstance(pattern, URLResolver):
            yield from named_patterns(pattern)
        else:
            yield pattern.name, list(pattern.pattern.converters)


def populate(folder, *, reports=True):
    owner = Researcher.objects.create_superuser("owner")
    colleague = Researcher.objects.create_user("colleague")
    collection = Collection.objects.create(name=f"Floods {MARKUP}")
    collection.members.add(owner, colleague)
    throttle.JOINS_FROM_ADDRESS.take("192.0.2.1")
    tokens.issue(owner, MARKUP)
    imported, fusion = fill_collection(collection, folder)
    study = run_study(collection)
    annotator = make_participant(study, annotates=True)
    task = hand_out(annotator).tasks.get()
    if reports:
        builds.current_build(study, builds.Scope.PAGE)
        worker.drain()
    errors = list(collection.jobs.exclude(state="done").values_list("kind", "error"))
    assert not errors, errors
    summary = Summary.objects.earliest("id")
    invitation = invitations.invite(collection, owner, MARKUP)
    *_, uidb64, reset_token, _ = invitations.reset_link(colleague).split("/")
    parameters = {
        "collection_id": collection.id,
        "set_id": summary.document_set_id,
        "document_id": Document.objects.earliest("id").id,
        "summary_id": summary.id,
        "system_id": collection.systems.earliest("id").id,
        "job_id": imported.id,
        "study_id": study.id,
        "participant_id": study.participants.earliest("id").id,
        "item_id": Item.objects.filter(block__kind="grade").earliest("id").id,
        "researcher_id": colleague.id,
        "invitation_id": collection.invitations.get().id,
        "key": annotator.key,
        "task_key": task.key,
        "number": 0,
        "token_id": owner.tokens.get().id,
        "route": "collections",
    }
    particular = {
        "enter": {"token": annotator.token},
        "join": {"token": study.crowd_token},
        "invitation": {"token": invitation.split("/")[-2]},
        "sign_in_once": {"token": invitations.sign_in_link(colleague).split("/")[-2]},
        "reset_password": {"uidb64": uidb64, "token": reset_token},
        "fused": {"job_id": fusion.id},
        "fused_texts": {"job_id": fusion.id},
        "system_weights": {"system_id": System.objects.get(name="refitted").id},
        "report_file": {"name": "report.html"},
        "report_raw": {"name": "answers", "extension": "csv"},
    }
    return World(owner, annotator, parameters, particular)


def fill_collection(collection, folder):
    path = folder / "floods <xss>.jsonl"
    path.write_text("\n".join(json.dumps(document_set(place)) for place in PLACES))
    imported = start_import(collection, [path])
    worker.drain()
    runs.start_run(collection, ["co", "chnno"])
    worker.drain()
    make_system(collection, f"Outside {MARKUP}", Summary.objects.order_by("id"))
    System.objects.create(collection=collection, name="refitted", method="svm", weights={"all": [0.5]})
    fusion = runs.start_fusion(collection, method="co")
    worker.drain()
    return imported, fusion


def document_set(place):
    texts = [
        f"{event} near the {place} {MARKUP} on day {day}, officials said." for day, event in enumerate(EVENTS)
    ]
    documents = [
        {
            "id": f"{day} {MARKUP}",
            "title": MARKUP,
            "published": f"2024-03-0{day}T09:30",
            "text": " ".join(part),
        }
        for day, part in enumerate([texts[:3], texts[1:]], start=1)
    ]
    summary = {"id": f"Ä {MARKUP}", "reference": True, "sentences": texts}
    return {
        "id": f"{place} {MARKUP}",
        "title": f"洪水 {MARKUP}",
        "documents": documents,
        "summaries": [summary],
    }


def run_study(collection):
    study = Study.objects.create(
        collection=collection,
        name=f"Pilot {MARKUP}",
        seed=1,
        annotators_per_summary=3,
        crowd_open=True,
        crowd_token="c0ffee",
        questionnaire=[{"prompt": MARKUP, "options": [MARKUP]}],
        completion_code=MARKUP,
        wording={"title": MARKUP, "introduction": MARKUP, "consent": MARKUP},
    )
    study.ask([replace(question, label=MARKUP, prompt=MARKUP) for question in study.asked])
    study.save()
    study.summaries.set(Summary.objects.filter(reference=True))
    study.systems.set(collection.systems.exclude(name="refitted"))
    studies.open_study(study)
    for role in ("judges", "judges", "annotates", "annotates"):
        simulate(make_participant(study, **{role: True}))
    newcomer = crowd.join(study, "<xss>")
    consent.record(newcomer, consent.version_of(study), agrees=True)
    rules.save(study, {"practice": False})
    study.participants.update(label=MARKUP, background={MARKUP: MARKUP})
    Answer.objects.update(comment=MARKUP)
    return study
