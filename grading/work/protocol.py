"""Build all that a participant's page is told. To keep judges blind, it has only texts and opaque keys."""

import zlib
from collections.abc import Mapping
from typing import Any

from grading.design.questionnaire import questions_in
from grading.design.wording import direction_of, judges_order, practice_has_source, wording_for_page
from grading.kinds.base import Json, Text
from grading.models import Answer, AssignmentState, Participant, Study, StudyState, Task
from grading.work import checks, codes, consent, moves, stay
from grading.work.answers import as_sent
from grading.work.assignments import Past, Work, current_work, next_work, work_in_sight
from grading.work.screens import shown_on, texts_of
from grading.work.sources import sources_of_tasks
from grading.work.stay import Event, Stage


def page_settings(participant: Participant) -> Json:
    study = participant.study
    # The preview of a study for a crowd shows what its workers read.
    has_one_sitting = participant.has_one_sitting if participant.id else study.crowd_open
    return {
        "wording": wording_for_page(study, has_one_sitting=has_one_sitting),
        "language": study.collection.language,
        "direction": direction_of(study.collection.language),
        "roles": [role for role in participant.roles if study.cap(role)],
        "questions": [question.for_page() for question in study.asked],
        "asked": _version_of_questions(study),
        "suggestsAnswers": judges_order(study),
        # A system's own text is never repaired.
        "repairs": study.has_repairs and study.systems.filter(texts=None).exists(),
        "practice": study.practice,
        "practiceHasSource": practice_has_source(study),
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
    """Return the page's state without handing out work, or None if the page must ask for some."""
    event, work = _look(participant)
    return _with_earlier(participant, work, _state(participant, work, event)) if event else None


def next_state(participant: Participant, *, with_earlier: bool = False, brings_answer: bool = False) -> Json:
    if moves.obstacle(participant) or consent.is_missing(participant) or checks.are_due(participant):
        event, work = _look(participant)
    else:
        work = next_work(participant)
        event = Event.WORK_FOUND if work.current else moves.obstacle(participant)
    told = _state(participant, work, event or moves.why_no_work(participant, work), brings_answer)
    return _with_earlier(participant, work, told) if with_earlier else told


def leave(participant: Participant) -> Json:
    """End the stay of a worker who will not wait for a pause to end. It may have ended meanwhile."""
    if participant.worker_id and moves.obstacle(participant) in (Event.PAUSED, None):
        moves.move(participant, Event.LEFT, current_work(participant))
    return next_state(participant, with_earlier=True)


def progress(participant: Participant) -> Json:
    work = current_work(participant)
    return {"done": work.done, "total": work.total}


def task_json(
    study: Study, task: Task, texts: Mapping[int, Text], sources: list[Json], answer: Answer | None = None
) -> Json:
    shown = [texts[item_id] for item_id in task.item_ids]
    return {
        "key": task.key,
        **shown_on(task.screen, shown),
        **({"mustAnswer": True} if any(text.is_empty for text in shown) else {}),
        "sources": sources,
        "revision": answer.revision + 1 if answer else 0,
        "answer": as_sent(task, answer, study.asked) if answer else None,
    }


def _version_of_questions(study: Study) -> int:
    """Return a checksum by which an open page can tell that the questions have since been mended."""
    return zlib.crc32(repr(study.questions).encode())


def _look(participant: Participant) -> tuple[Event | None, Work]:
    """Find what has happened, or None if work can be handed out. Nobody is asked to consent to no work."""
    if obstacle := moves.obstacle(participant):
        return obstacle, current_work(participant)
    work = work_in_sight(participant)
    if not work.current and not work.has_more:
        return moves.why_no_work(participant, work), work
    if consent.is_missing(participant):
        return Event.CONSENT_DUE, work
    if checks.are_due(participant):
        return Event.CHECK_DUE, work
    return Event.WORK_FOUND if work.current else None, work


def _state(participant: Participant, work: Work, event: Event, brings_answer: bool = False) -> Json:
    """Move the participant, and tell their page what has been stored."""
    moves.move(participant, event, work, brings_answer=brings_answer)
    status = stay.MOVES[Event(participant.reason)].status
    if status == "work":
        assert work.current
        lost_place = work.earlier is not None and work.earlier.state == AssignmentState.ABANDONED
        notice = "place_gone" if lost_place else None
        tasks = _screens(participant, work.current, work.tasks, work.texts)
        asked = _version_of_questions(participant.study)
        return state(status, done=work.done, total=work.total, tasks=tasks, notice=notice, asked=asked)
    if status == "check":
        asked = _version_of_questions(participant.study)
        return state(
            status, done=work.done, total=work.total, check=checks.next_due(participant), asked=asked
        )
    if status == "consent":
        return state(status, done=work.done, total=work.total, consent=consent.as_json(participant))
    total = work.finished if status == "finished" or stay.is_over(participant.stage) else work.total
    # A full bar would say that they had finished.
    total = None if participant.stage in stay.CUT_SHORT else total
    return state(status, done=work.finished, total=total, **_last_page(participant))


def _last_page(participant: Participant) -> Json:
    stage, move = stay.STAGES[Stage(participant.stage)], stay.MOVES[Event(participant.reason)]
    is_worker, has_answered = bool(participant.worker_id), moves.has_answered(participant)
    is_empty = move.status == "finished" and not has_answered
    has_reopened = participant.reason == Event.CLOSED and participant.study.state != StudyState.CLOSED
    is_cut_short = participant.stage in stay.CUT_SHORT and (move.status == "finished" or has_reopened)
    heading = "no_work" if is_empty else "unfinished" if is_cut_short else move.status
    phrases = [
        move.notice,
        not is_empty and ("no_work_left" if has_reopened else move.status),
        move.status == "declined" and has_answered and "declined_answers",
        participant.stage == Stage.DECLINED and "declined_for_now",
        is_worker and stage.returns and "please_return",
        stage.code == stay.Code.EARLY and has_answered and "early_code",
    ]
    may_leave = is_worker and participant.stage == Stage.WAITING
    return {
        "heading": f"{heading}_heading",
        "phrases": [phrase for phrase in phrases if phrase],
        # It also stands under a draft that can still be submitted.
        "notice": move.notice if participant.reason == Event.SHARE_GONE else None,
        "completion": codes.as_json(participant) if stage.code else None,
        "isOver": bool(stage.ending) or participant.reason == Event.FAILED_TEST,
        "leave": may_leave and ("leave_with_code" if has_answered else "leave_without_code"),
    }


def _with_earlier(participant: Participant, work: Work, told: Json) -> Json:
    can_revise = told["status"] in ("work", "finished") and participant.stage != Stage.RETURNING
    return told | {
        "earlier": _screens(participant, work.earlier, [], {}) if work.earlier and can_revise else []
    }


def _screens(participant: Participant, past: Past, tasks: list[Task], texts: dict[int, Text]) -> list[Json]:
    """Return an assignment's tasks as the page gets them. With no new `tasks`, read the stored ones."""
    answers = {}
    if not tasks:
        tasks = list(Task.objects.filter(assignment=past.id).order_by("position"))
        texts = texts_of(tasks)
        answers = {row.task_id: row for row in Answer.objects.filter(task__in=tasks).order_by("revision")}

    sources = sources_of_tasks(participant, past.kind, past.set_id, tasks)
    told = [
        task_json(participant.study, task, texts, sources.get(task.key, []), answers.get(task.id))
        for task in tasks
    ]
    return checks.with_hidden(participant, past.id, told)
