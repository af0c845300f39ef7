"""The engine's machine with a crowd: whatever workers meet, the sheet says what each of them was shown."""

import csv

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, precondition, rule, run_state_machine_as_test

from grading.design import rules
from grading.models import IN_HAND, Assignment, Participant
from grading.people import crowd, participants, removal
from grading.people.payment import payment_sheet
from grading.work import consent, protocol
from grading.work.codes import early_code
from ordering.jobs import batches
from tests.grading.work.test_engine_as_a_machine import PICK, Engine

LABELS = ("completed", "sent away early", "asked to return")


class Crowd(Engine):
    def __init__(self, collection, task):
        super().__init__(collection, task)
        crowded = {"crowd_open": True, "completion_code": "DONE", "quota": 1, "judges_per_summary": 2}
        self.study = rules.save(self.study, crowded | {"wording": {"consent": "May we?"}})
        # By pseudonym: the codes that they have seen, and the weight of the share that they were promised.
        self.codes, self.promised = {}, {}
        self.left, self.refusing, self.withdrawn = set(), set(), set()
        self.changes = 0

    def ask_for_work(self, participant):
        self.look_at(participant, protocol.next_state(participant))

    def look_at(self, participant, state):
        who = participant.pseudonym
        for row in participant.assignments.exclude(id__in=self.turns).exclude(state="reserved"):
            assert self.study.state == "open"
            assert who not in self.left | self.refusing | self.withdrawn
            assert not consent.is_missing(participant)
            self.note(participant, row)
        if who in self.withdrawn:
            assert state["status"] == "withdrawn"
        if state.get("isOver"):
            self.left.add(who)
        assert bool(state.get("isOver")) == (who in self.left)
        if who in self.promised:
            self.check_code(who, state)
        else:
            assert state["completion"] is None

    def check_code(self, who, state):
        turns = {key: turn for key, turn in self.turns.items() if turn.who == who}
        has_answered = any(False in turn.skipped.values() for turn in turns.values())
        finished = Assignment.objects.filter(id__in=[key for key in turns if turns[key].is_finished()])
        has_done_all = sum(row.weight for row in finished) >= self.promised[who] - 1e-6
        code, seen = (state["completion"] or {}).get("code"), self.codes[who]
        assert bool(code) == bool(seen or (who in self.left and has_answered))
        if code and [code] != seen[-1:]:
            assert code == (self.study.completion_code if has_done_all else early_code(self.study))
            assert has_done_all or not seen
            seen.append(code)
        if who in self.left and not code:
            assert "please_return" in state["phrases"]
        if state["status"] == "paused":
            assert (code, bool(state["leave"])) == (None, True)

    def stored_assignments(self):
        return Assignment.objects.exclude(state="reserved")

    def tasks_of(self, pick):
        return [] if self.person(pick).withdrawn else super().tasks_of(pick)

    @initialize()
    def begin(self):
        self.join("judges")
        for _ in range(2):
            self.worker_arrives(agrees=True)

    @precondition(lambda self: len(self.people) < 7 and self.study.state == "open")
    @rule(agrees=st.booleans())
    def worker_arrives(self, agrees):
        try:
            worker = crowd.join(self.study, f"w{self.study.locked().pseudonyms_issued}")
        except crowd.CrowdFullError:
            return
        assert worker.hired_for <= self.study.quota + 1
        self.people.append(worker.pseudonym)
        self.codes[worker.pseudonym], self.promised[worker.pseudonym] = [], worker.hired_for
        self.decide(len(self.people) - 1, agrees)

    @rule(pick=PICK, agrees=st.sampled_from([True, True, False]))
    def decide(self, pick, agrees):
        person = self.person(pick)
        consent.record(person, consent.version_of(person.study), agrees=agrees)
        (self.refusing.discard if agrees else self.refusing.add)(person.pseudonym)
        self.ask_for_work(self.person(pick))

    @rule(pick=PICK)
    def reload_the_page(self, pick):
        person = self.person(pick)
        self.look_at(person, protocol.current_state(person) or protocol.next_state(person))

    @precondition(lambda self: self.study.state == "paused")
    @rule(pick=PICK)
    def leave(self, pick):
        person = self.person(pick)
        self.look_at(person, protocol.leave(person))

    @rule(pick=PICK)
    def withdraw(self, pick):
        removal.withdraw(person := self.person(pick))
        self.withdrawn.add(person.pseudonym)
        self.excluded.add(person.pseudonym)
        self.ask_for_work(self.person(pick))

    @rule(pick=PICK)
    def exclude_or_include(self, pick):
        if not self.person(pick).withdrawn:
            super().exclude_or_include(pick)

    @rule(pick=PICK)
    def revoke_and_restore(self, pick):
        participants.revoke(person := self.person(pick))
        assert not person.assignments.filter(state__in=IN_HAND).exists()
        participants.reissue(person)

    @rule(setting=st.sampled_from(["completion_code", "no_work_code", "quota", "wording"]))
    def change_a_setting(self, setting):
        self.changes += 1
        values = {"quota": 1 + self.changes % 2, "wording": {"consent": f"Text {self.changes}"}}
        self.study = rules.save(self.study, {setting: values.get(setting, f"CODE{self.changes}")})

    @invariant()
    def the_sheet_says_what_was_shown(self):
        for row in csv.DictReader("".join(payment_sheet(self.study)).splitlines()):
            who = row["participant"]
            *earlier, last = self.codes.get(who) or [""]
            assert (row["code"], row["earlier_codes"]) == (last, "; ".join(earlier))
            assert bool(row["code_reason"]) == bool(row["code_time"]) == bool(last)
            if who in self.withdrawn | self.refusing:
                assert row["status"] == ("withdrawn" if who in self.withdrawn else "did not consent")
            else:
                assert (row["status"] in LABELS) == (who in self.left)

    @invariant()
    def whoever_has_gone_holds_no_place(self):
        gone = Participant.objects.filter(pseudonym__in=self.left | self.withdrawn)
        assert not Assignment.objects.filter(participant__in=gone, state__in=IN_HAND).exists()


@pytest.mark.parametrize(("task", "examples"), [("grade", 6), ("pair", 2)])
def test_the_sheet_agrees_with_every_workers_page(collection, monkeypatch, task, examples):
    monkeypatch.setattr(batches.time, "sleep", lambda _: None)
    monkeypatch.setattr(removal, "scrub", lambda: None)
    effort = settings(max_examples=examples, stateful_step_count=30, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(lambda: Crowd(collection, task), settings=effort)
