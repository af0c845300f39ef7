"""Participants who speak to the server as their page does, and a record of what they chose."""

import json
import random
import re
from collections import defaultdict

from django.test import Client

from grading.models import Participant, Task
from grading.people import participants
from grading.work import simulation
from grading.work.kinds.base import Simulator
from tests.format2.make.commands import seriatim

SIDES = {-1: "first", 0: "neither", 1: "second"}

chance = random.Random(2)
people = {}
choices = defaultdict(list)


class Person:
    def __init__(self, study, story, role="judge", *, worker_id="", replies=(), agrees=True):
        self.client, self.study, self.link = Client(HTTP_HOST="localhost"), study, None
        if worker_id:
            self.client.get(f"/join/{study.crowd_token}/")
            self.page = self.client.post(f"/join/{study.crowd_token}/", {"worker_id": worker_id}).url
        else:
            [(_, token)] = participants.invite(study, 1, labels=[story], **participants.ROLES[role])
            self.link = participants.link(token)
            self.page = self.client.get(self.link).url
        self.row = Participant.objects.get(key=self.page.split("/")[2])
        self.replies = list(replies)
        people[f"{study.name}/{story}"] = self.facts = {
            "pseudonym": self.row.pseudonym,
            "id": self.row.id,
            "link": self.link,
            "page": self.page,
            "cookie": self.client.cookies["participant"].value,
        }
        if replies:
            prompts = [line["prompt"] for line in study.questionnaire]
            self.facts["replies"] = {key: text for key, text in zip(prompts, replies, strict=True) if text}
        self.consent(agrees)

    def consent(self, agrees=True):
        self.told = json.loads(
            re.search(r'application/json">(.*?)</script>', self.client.get(self.page).text)[1]
        )
        if self.told["consent"]:
            self.post("consent/", {"version": self.told["consent"]["version"], "agree": agrees})

    def post(self, path, body):
        reply = self.client.post(self.page + path, body, content_type="application/json")
        assert reply.status_code == 200, reply.content
        return reply.json()

    def tasks(self):
        state = self.post("next/", {"background": self.replies, "practised": True})
        if state["completion"]:
            self.facts["completion"] = state["completion"]
        return state["tasks"]

    def answer(self, task, **changes):
        answer = simulation.simulated_answer(Task.objects.get(key=task["key"]), Simulator(chance, 0.3))
        body = answer.model_dump(exclude_none=True) | {"revision": task["revision"]} | changes
        for question in self.told["questions"]:
            if question["range"] == [0, 1] and "grades" in body:
                body["grades"][question["key"]] = chance.randint(0, 10) / 10
        task["revision"] = self.post("answer/", body)["revision"]
        if task["kind"] in ("grade", "rank", "pair") and not body["skipped"]:
            chosen = self.in_words(task, body)
            choices[self.study.name].append(self.place_of(task["key"], body["revision"]) | {"chose": chosen})

    def place_of(self, key, revision):
        """What tells an answer's row from the others in the export."""
        task = Task.objects.get(key=key)
        document_set, summary = (block := task.assignment.block).document_set, block.summary
        return {
            "participant": self.row.pseudonym,
            "kind": task.kind,
            **({} if task.repeat else {"set": document_set.key, "summary": summary.key if summary else ""}),
            **({"compared": task.compared} if task.compared else {}),
            **({"item": task.item_id} if task.kind in ("grade", "repair") else {}),
            "repeat": task.repeat,
            "position": task.position,
            "revision": revision,
        }

    def in_words(self, task, body):
        """A level's label, a slider's number, a pair's better side, or items from the best to the worst."""
        if task["kind"] == "rank":
            compared = Task.objects.get(key=task["key"]).compared
            return {task["question"]: [compared[place] for place in body["order"]]}
        if task["kind"] == "pair":
            return {key: SIDES[value] for key, value in body["choices"].items()}
        levels = {question["key"]: question["levels"] for question in self.told["questions"]}
        return {
            key: levels[key][int(value) - 1] if levels[key] else value
            for key, value in body["grades"].items()
        }

    def finish(self, tasks=None):
        tasks = tasks or self.tasks()
        for task in tasks:
            if not task["revision"]:
                self.answer(task)
        return tasks

    def finish_all(self):
        while self.finish():
            pass

    def revise_skip_and_flag(self):
        tasks = self.finish()
        self.answer(tasks[0], comment='=1+1, "quoted",\nand a second line: ação 順序')
        self.answer(tasks[1], flagged=True, comment="A sentence seems cut off.")
        tasks = self.tasks()
        self.answer(tasks[1], skipped=True, comment="I cannot judge this one.")
        self.finish(tasks)
        self.finish_all()

    def undergo(self, action):
        seriatim("study", action, self.study.id, self.row.pseudonym)
