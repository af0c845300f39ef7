"""Load how a study was run, from its record and never from its present settings alone."""

from copy import copy
from typing import Any

from django.db.models import Exists, Max, Min, OuterRef

from grading.design.checks import checks_in
from grading.design.record import settings_in_force
from grading.design.study_file import dump
from grading.design.wording import introduction_in, judges_order, wording_of
from grading.kinds import ORDER, REPAIR
from grading.measures.data import Design
from grading.models import Answer, Consent, Item, PayUnit, Study
from grading.people.conduct import empty_items
from grading.report.load.checks import account_of_checks

EMPTY_NOTICE = "empty_output"


def design_of(study: Study) -> Design | None:
    if study.imported:
        return None
    editions = settings_in_force(study)
    shown = [_shown(study, settings) for settings in editions]
    return Design(
        editions[-1]["annotators"],
        editions[-1]["judges"],
        study_file=dump(study, editions[-1]),
        wording=_versions({**_consents(study), **{key: [each[key] for each in shown] for key in shown[0]}}),
        reworded=any(each != shown[0] for each in shown),
        days_placed=_has_placed_days(study),
        own_empty_notice=any(EMPTY_NOTICE in each.get("wording", {}) for each in editions),
        has_checks=bool(study.checks),
        checks=account_of_checks(study),
        facts=_facts(study),
    )


def is_sampled(study: Study) -> bool:
    """Tell whether judges came by a crowd link, here or in the study whose export was imported."""
    if study.import_job:
        return bool(study.import_job.args.get("sampled"))
    return study.participants.filter(judges=True).exclude(worker_id="").exists()


def _has_placed_days(study: Study) -> bool:
    orderings = Item.objects.filter(block__study=study, order__isnull=False, sentences__icontains=" [")
    rows = orderings.values_list("sentences", "block__summary__sentences").iterator()
    return any(set(shown) != {each["text"] for each in stored} for shown, stored in rows)


def _shown(study: Study, settings: dict[str, Any]) -> dict[str, str]:
    """Return the phrases for the kinds of work that people really did, as one edition worded them."""
    then = copy(study)
    then.wording = settings.get("wording", {})
    wording = wording_of(then)
    answers = Answer.objects.of_study(study).without_models()
    kinds = [kind for kind in (ORDER, study.task, REPAIR) if answers.filter(task__kind=kind).exists()]
    keys = [f"{kind}_instructions" for kind in kinds]
    practised = study.participants.filter(practised=True)
    if practised.filter(annotates=True).exists():
        keys += ["practice_order_text", "practice_order_explanation"]
    if practised.filter(judges=True).exists():
        keys += study.judging.practice_phrases(suggests_answers=judges_order(study))
    keys += [EMPTY_NOTICE] * (study.task in kinds and bool(empty_items(study)))
    checks = {
        f"Check {number} ({check.use})": "\n\n".join(filter(None, [*check.texts, check.source, check.why]))
        for number, check in enumerate(checks_in(study.checks), 1)
    }
    phrases = {key.replace("_", " ").capitalize(): wording[key] for key in keys}
    return {"Title": wording["title"], **_introductions(study, wording), **phrases, **checks}


def _introductions(study: Study, wording: dict[str, str]) -> dict[str, str]:
    """Return the introduction under a heading for each of the two ways in which people came to answer."""
    own = Answer.objects.filter(task__assignment__participant=OuterRef("id"))
    people = study.participants.filter(Exists(own), asked=None)
    headings = {False: "Introduction", True: "Introduction for crowd workers"}
    return {
        headings[each]: introduction_in(wording, has_one_sitting=each)
        for each in sorted(set(people.values_list("has_one_sitting", flat=True))) or [study.crowd_open]
    }


def _consents(study: Study) -> dict[str, list[str]]:
    rows = Consent.objects.filter(participant__study=study).values("text").annotate(first=Min("id"))
    return {"Consent": [row["text"] for row in rows.order_by("first")]}


def _versions(texts: dict[str, list[str]]) -> dict[str, str]:
    """Put each distinct wording under its heading, and number them where there was more than one."""
    distinct = {heading: list(dict.fromkeys(own)) for heading, own in texts.items()}
    return {
        f"{heading}, version {number} of {len(own)}" if own[1:] else heading: text
        for heading, own in distinct.items()
        for number, text in enumerate(own, 1)
    }


def _facts(study: Study) -> dict[str, str]:
    ends = Answer.objects.of_study(study).without_models().aggregate(Min("id"), Max("id")).values()
    times = Answer.objects.filter(id__in=ends).order_by("id").values_list("created", flat=True)
    facts = {"language": study.collection.language, "seed of the study": str(study.seed)}
    if days := [f"{time:%Y-%m-%d}" for time in times]:
        facts["answers given"] = " to ".join(dict.fromkeys(days))
    if study.pay_rate:
        facts["payment"] = (
            f"a rate of {study.pay_rate.normalize():f} for each {PayUnit(study.pay_unit).label.lower()}"
        )
    return facts
