"""All that a participant's page is told. Blindness is kept here: texts and opaque keys alone."""

import zlib
from collections.abc import Mapping
from typing import Any

from grading.design.questionnaire import questions_in
from grading.design.wording import direction_of, judges_order, wording_of
from grading.kinds import KINDS
from grading.kinds.base import Json, Text
from grading.models import Answer, AssignmentState, Code, Participant, Study, StudyState, Task
from grading.work import consent, endings
from grading.work.answers import as_sent
from grading.work.assignments import Past, Work, current_work, next_work
from grading.work.screens import texts_of
from grading.work.sources import sources_of_tasks


def page_settings(participant: Participant) -> Json:
    study = participant.study
    return {
        "wording": wording_of(study),
        "language": study.collection.language,
        "direction": direction_of(study.collection.language),
        "roles": [role for role in participant.roles if study.cap(role)],
        "questions": [question.for_page() for question in study.asked],
        "asked": _version_of_questions(study),
        "suggestsAnswers": judges_order(study),
        # A system's own text is never repaired.
        "repairs": study.has_repairs and study.systems.filter(texts=None).exists(),
        "practice": study.practice,
        "consent": consent.as_json(participant),
        "questionnaire": [question.for_page() for question in questions_in(study.questionnaire)],
        "replied": bool(participant.background),
        "isWorker": bool(participant.worker_id),
        "started": participant.started is not None,
    }


def state(status: str, *, done: int = 0, total: int | None = None, **parts: Any) -> Json:
    empty: Json = {"tasks": [], "completion": None, "notice": None}
    return {"status": status, "progress": {"done": done, "total": total}, **empty, **parts}


def current_state(participant: Participant) -> Json | None:
    """The state without handing out work, or None if the page must ask for some."""
    work = current_work(participant)
    status = _reason_to_rest(participant)
    if not status and (participant.excluded or not work.current):
        return None
    return _with_earlier(participant, work, _state(participant, work, status))


def next_state(participant: Participant, *, with_earlier: bool = False) -> Json:
    status = _reason_to_rest(participant)
    work = current_work(participant) if status else next_work(participant)
    told = _state(participant, work, status or ("" if work.current else "finished"))
    return _with_earlier(participant, work, told) if with_earlier else told


def progress(participant: Participant) -> Json:
    work = current_work(participant)
    return {"done": work.done, "total": work.total}


def task_json(
    study: Study, task: Task, texts: Mapping[int, Text], sources: list[Json], answer: Answer | None = None
) -> Json:
    return {
        "key": task.key,
        "kind": task.kind,
        **KINDS[task.kind].payload(task.screen, [texts[item_id] for item_id in task.item_ids]),
        "sources": sources,
        "revision": answer.revision + 1 if answer else 0,
        "answer": as_sent(task, answer, study.asked) if answer else None,
    }


def _version_of_questions(study: Study) -> int:
    """They can be mended until a judge has work, and that judge's page may have been open before."""
    return zlib.crc32(repr(study.questions).encode())


def _reason_to_rest(participant: Participant) -> str:
    """The status of someone who is to be given no work now."""
    if participant.withdrawn:
        return "withdrawn"
    if participant.earned == Code.COMPLETION:
        return "finished"
    if participant.study.state == StudyState.CLOSED:
        return "closed"
    if participant.earned:
        return "finished"
    if participant.study.state != StudyState.OPEN:
        return "paused"
    if consent.is_missing(participant):
        return "declined" if participant.declined else "consent"
    return ""


def _state(participant: Participant, work: Work, status: str) -> Json:
    lost_place = work.earlier is not None and work.earlier.state == AssignmentState.ABANDONED
    notice = "place_gone" if lost_place else None
    if not status:
        assert work.current
        tasks = _screens(participant, work.current, work.tasks, work.texts)
        asked = _version_of_questions(participant.study)
        return state("work", done=work.done, total=work.total, tasks=tasks, notice=notice, asked=asked)
    if status == "consent":
        return state(status, done=work.done, total=work.total, consent=consent.as_json(participant))
    ending = endings.ending_for(participant, status, work.finished)
    return state(
        ending.status,
        done=work.finished,
        total=work.finished if ending.status == "finished" else work.total,
        completion=ending.completion,
        notice=(notice or ending.notice) if ending.status == "finished" else None,
    )


def _with_earlier(participant: Participant, work: Work, told: Json) -> Json:
    can_revise = work.earlier is not None and told["status"] in ("work", "finished")
    return told | {
        "earlier": _screens(participant, work.earlier, [], {}) if work.earlier and can_revise else []
    }


def _screens(participant: Participant, past: Past, tasks: list[Task], texts: dict[int, Text]) -> list[Json]:
    """Tasks that were just made come with their texts, and have no answers."""
    answers = {}
    if not tasks:
        tasks = list(Task.objects.filter(assignment=past.id).order_by("position"))
        texts = texts_of(tasks)
        answers = {row.task_id: row for row in Answer.objects.filter(task__in=tasks).order_by("revision")}

    sources = sources_of_tasks(participant, past.kind, past.set_id, tasks)
    return [
        task_json(participant.study, task, texts, sources.get(task.key, []), answers.get(task.id))
        for task in tasks
    ]
