"""Whatever people do, the dashboard, report, export and payment sheet agree with a slow, plain model."""

import csv
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import pytest
from django.db import transaction
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from grading.design import rules, studies
from grading.models import Assignment, Participant, Task
from grading.people import participants, removal
from grading.people.payment import payment_sheet
from grading.report.load.study import study_data
from grading.work import protocol
from grading.work.progress import study_progress
from ordering.jobs import batches
from tests.factories import make_participant, make_study, make_summary, make_system
from tests.grading.work.acting import answer, assert_rules_hold, exported, let_time_pass

PICK = st.integers(0, 99)


@dataclass
class Turn:
    """One person's assignment, as the model knows it."""

    who: str
    block: int
    kind: str
    summary: int
    # What each of the person's own tasks asks: pairs of a text and a question.
    own: dict[int, set[tuple[int, str]]]
    skipped: dict[int, bool] = field(default_factory=dict)

    def is_finished(self):
        given = [self.skipped[task] for task in self.own if task in self.skipped]
        return len(given) == len(self.own) and 2 * sum(given) <= len(given)


class Engine(RuleBasedStateMachine):
    def __init__(self, collection, task):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.study = make_study(
            collection, sets=2, task=task, systems="a", annotators_per_summary=1, judges_per_summary=1
        )
        self.people, self.excluded = [], set()
        self.turns, self.finishing_order = {}, []

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    def person(self, pick):
        """Read afresh, as by a request."""
        return Participant.objects.select_related("study").get(pseudonym=self.people[pick % len(self.people)])

    def ask_for_work(self, participant):
        taken = Counter(turn.block for turn in self.holders())
        protocol.next_state(participant)
        for row in participant.assignments.exclude(id__in=self.turns):
            assert self.study.state == "open"
            assert taken[row.block_id] < self.study.cap(row.block.kind)
            self.note(participant, row)

    def note(self, participant, row):
        own = {
            task.id: {(item, task.question) for item in task.compared or [task.item_id]}
            for task in row.tasks.all()
            if task.kind != "repair" and not task.repeat
        }
        self.turns[row.id] = Turn(participant.pseudonym, row.block_id, row.block.kind, row.block.rank, own)

    def stored_assignments(self):
        return Assignment.objects.all()

    def holders(self):
        return [self.turns[key] for key in self.finishing_order if self.turns[key].who not in self.excluded]

    def counted(self):
        filled, counted = Counter(), []
        for turn in self.holders():
            filled[turn.block] += 1
            counted += [turn] * (filled[turn.block] <= self.study.cap(turn.kind))
        return counted

    def judges_done(self, block):
        """A full block is one judge short while all its judges skipped a text that is under test."""
        turns = [turn for turn in self.counted() if turn.block == block.id]
        asked = {True: set(), False: set()}
        for turn in turns:
            for task, texts in turn.own.items():
                asked[turn.skipped[task]] |= texts
        unjudged = block.items.filter(id__in=[item for item, _ in asked[True] - asked[False]])
        is_full = len(turns) == self.study.cap(block.kind)
        return len(turns) - (is_full and unjudged.exclude(credits=None).exists())

    def send(self, task, *, skipped):
        answer(task, skipped=skipped, comment="Why" * skipped)
        turn = self.turns[task.assignment_id]
        turn.skipped[task.id] = skipped
        if not turn.is_finished():
            self.finishing_order = [key for key in self.finishing_order if key != task.assignment_id]
        elif task.assignment_id not in self.finishing_order:
            self.finishing_order.append(task.assignment_id)

    def tasks_of(self, pick):
        is_taking_answers = self.people and self.study.state != "closed"
        tasks = Task.objects.filter(assignment__participant=self.person(pick)) if is_taking_answers else []
        return sorted(tasks, key=lambda task: task.id)

    @initialize()
    def begin(self):
        for roles in ("judges", "judges", "annotates"):
            self.join(roles)

    @precondition(lambda self: len(self.people) < 6)
    @rule(roles=st.sampled_from(["judges", "annotates", "judges annotates"]))
    def join(self, roles):
        self.people.append(make_participant(self.study, **dict.fromkeys(roles.split(), True)).pseudonym)
        self.ask_for_work(self.person(len(self.people) - 1))

    @precondition(lambda self: self.people)
    @rule(pick=PICK, count=st.integers(0, 6), skips=st.sampled_from([0, 0, 1, 6]))
    def come_back_and_answer(self, pick, count, skips):
        self.ask_for_work(self.person(pick))
        waiting = [
            task for task in self.tasks_of(pick) if task.id not in self.turns[task.assignment_id].skipped
        ]
        for number, task in enumerate(waiting[:count]):
            self.send(task, skipped=number < skips)

    @rule(pick=PICK, which=PICK, skipped=st.booleans())
    def revise(self, pick, which, skipped):
        if tasks := self.tasks_of(pick):
            self.send(tasks[which % len(tasks)], skipped=skipped)

    @rule()
    def idle(self):
        let_time_pass()

    @precondition(lambda self: self.people)
    @rule(pick=PICK)
    def exclude_or_include(self, pick):
        person = self.person(pick)
        participants.set_excluded(person, not person.excluded)
        self.excluded ^= {person.pseudonym}

    @precondition(lambda self: len(self.people) > 2)
    @rule(pick=PICK)
    def erase(self, pick):
        person = self.person(pick)
        removal.erase(person)
        self.people.remove(person.pseudonym)
        self.turns = {key: turn for key, turn in self.turns.items() if turn.who != person.pseudonym}
        self.finishing_order = [key for key in self.finishing_order if key in self.turns]

    @rule(pick=PICK)
    def pause_close_or_open(self, pick):
        following = studies.next_states(self.study)
        studies.change_state(self.study, following[pick % len(following)])

    @precondition(lambda self: self.study.blocks.count() < 9 and self.study.judges_per_summary < 3)
    @rule(by=st.sampled_from(["annotators_per_summary", "judges_per_summary", "summary", "system"]))
    def grow(self, by):
        collection = self.study.collection
        if by == "summary":
            self.study.summaries.add(make_summary(collection, f"more{collection.sets.count()}"))
        elif by == "system":
            name = f"late{collection.systems.count()}"
            self.study.systems.add(make_system(collection, name, self.study.summaries.all()))
        else:
            self.study = rules.save(self.study, {by: getattr(self.study, by) + 1})
        studies.update_work(self.study)

    @invariant()
    def everything_agrees(self):
        counted = self.counted()
        assert_rules_hold(self.study)
        assert set(self.stored_assignments().values_list("id", flat=True)) == set(self.turns)

        progress = study_progress(self.study)
        references = sum(turn.kind == "order" for turn in counted)
        by_summary = defaultdict(list)
        for block in self.study.blocks.filter(kind=self.study.task):
            by_summary[block.rank].append(self.judges_done(block))
        assert (progress.order.done, progress.judging.done) == (
            references,
            sum(map(min, by_summary.values())),
        )

        answered = Counter(turn.who for turn in counted for task in turn.own if not turn.skipped[task])
        rows = exported(self.study, "answers")
        own_rows = (row for row in rows if row["status"] == "counted" and row["kind"] != "repair")
        assert Counter(row["participant"] for row in own_rows) == answered

        data = study_data(self.study)
        judges = [each.judge for each in data.judgements if not each.repeat]
        givers = [*judges, *(each.annotator for summary in data.summaries for each in summary.references)]
        assert Counter(data.people[who].name for who in givers if data.counts[who]) == answered

        for row in csv.DictReader("".join(payment_sheet(self.study)).splitlines()):
            turns = [turn for turn in self.turns.values() if turn.who == row["participant"]]
            skips = [skipped for turn in turns for skipped in turn.skipped.values()]
            assert [
                int(row[name])
                for name in ("summaries_done", "summaries_counted", "items_done", "items_skipped")
            ] == [
                len({turn.summary for turn in turns if turn.is_finished()}),
                len({turn.summary for turn in turns if turn in counted}),
                skips.count(False),
                skips.count(True),
            ]


@pytest.mark.parametrize(("task", "examples"), [("grade", 8), ("rank", 3), ("pair", 3), ("best-worst", 3)])
def test_every_view_of_a_study_agrees_with_the_model(collection, monkeypatch, task, examples):
    monkeypatch.setattr(batches.time, "sleep", lambda _: None)
    monkeypatch.setattr(removal, "scrub", lambda: None)
    effort = settings(max_examples=examples, stateful_step_count=25, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(lambda: Engine(collection, task), settings=effort)
