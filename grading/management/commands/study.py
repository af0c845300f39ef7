import json
from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.base import CommandParser

from grading.design import creation, studies, study_file
from grading.design.workload import workload_of
from grading.forms.people import InviteForm
from grading.forms.uploads import read_study_file
from grading.kinds import JUDGING_KINDS
from grading.management.lookup import find_study
from grading.management.model_arguments import add_model_arguments, ask_model
from grading.models import Participant, Study, StudyState
from grading.people import changes, participants, returns
from grading.people.activity import amounts_of
from grading.people.payment import bonus_list, bonuses_of, payment_sheet
from grading.questions.ready import QUESTIONS, READY_SETS, YUE
from grading.work.progress import status_of
from ordering.addresses import public_url
from ordering.corpus import InputError
from ordering.formats.inputs.files import File
from ordering.management.base import DatabaseCommand
from ordering.management.lookup import find_collection
from ordering.output.phrases import counted
from ordering.output.spreadsheet import BYTE_ORDER_MARK
from ordering.store.finding import find_named

STATES = {"open": StudyState.OPEN, "pause": StudyState.PAUSED, "close": StudyState.CLOSED}
ON_A_PARTICIPANT = {
    "exclude": "Leave a participant out of the results, and reopen their work",
    "include": "Undo an exclusion",
    "model": "Mark an imported judge as a model, which is never pooled with the people",
    "person": "Mark an imported judge as a person again",
    "reissue": "Print a new link to a participant's work; the old one stops working",
    "revoke": "Stop a participant's link",
    "erase": "Remove a participant and all their answers, for good",
}
SWITCHES = ("show_sources", "judges_see_sources", "markdown", "repairs", "controls", "practice")


class Command(DatabaseCommand):
    help = "Create a study, open or close it, and manage its participants."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

        def on_study(name: str, description: str) -> ArgumentParser:
            action = actions.add_parser(name, help=description, description=description)
            action.add_argument("study", help="the study's name or number")
            return action

        _add_design_arguments(actions.add_parser("create", help="Create a draft study, and print its number"))
        actions.add_parser("list", help="List the studies")
        for name in STATES:
            on_study(name, f"{name.capitalize()} the study")
        status = on_study("status", "Say how far the study has got")
        status.add_argument("--json", action="store_true", help="print JSON instead of text")
        on_study("show", "Print the study file, which `create --from` reads")
        sheet = on_study("participants", "Print what each participant has done and is owed, as CSV")
        sheet.add_argument("--bonuses", action="store_true", help="only worker ids and amounts, for Prolific")
        statuses = on_study("returns", "Exclude the workers whom a platform lists as returned or rejected")
        statuses.add_argument("file", help="a table with a worker id and a status")
        invite = on_study("invite", "Make personal links, and print them as CSV")
        invite.add_argument("--role", choices=participants.ROLES, default="judge")
        invite.add_argument("--count", type=int, default=1)
        add_model_arguments(on_study("ask", "Have a model on a chat server answer the study's screens"))
        for name, description in ON_A_PARTICIPANT.items():
            on_study(name, description).add_argument("participant", help="their pseudonym, such as P003")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        if action == "create":
            self.create(options)
        elif action == "list":
            for study in Study.objects.select_related("collection").order_by("id"):
                self.stdout.write(f"{study.id}\t{study.state}\t{study.collection.name}\t{study.name}")
        elif action == "ask":
            self.stdout.write(str(ask_model(find_study(options["study"]), options)))
        elif action in ON_A_PARTICIPANT:
            self.change(find_study(options["study"]), options["participant"], action)
        else:
            self.manage(find_study(options["study"]), action, options)

    def create(self, options: dict[str, Any]) -> None:
        collection = find_collection(options["collection"])
        file = read_study_file(File.at(options["file"])) if options["file"] else study_file.StudyFile()
        names = options["systems"].split(",") if options["systems"] else []
        systems = [find_named(collection.systems.all(), name.strip(), "system") for name in names] or None
        if (options["summaries"] or 0) < 0:
            raise InputError("--summaries takes a number that is not negative.")
        try:
            study = creation.create(collection, file, _changes(options), systems, options["summaries"])
        except ValidationError as refusal:
            raise InputError(study_file.refusal_in_words(refusal.message_dict)) from refusal
        work = workload_of(study)
        advice = "To ask something else, make a study with --questions summeval, duc or another, or --from."
        self.stderr.write(
            f"A draft of {counted(work.summaries, study.block_noun)}: "
            + f"{counted(work.references, 'reference')} and " * bool(work.references)
            + f"{counted(work.judgements, study.judging.screen_noun)}. "
            + f"Hidden repeats or control pairs add about {work.checks:,}. " * bool(work.checks)
            + f"Checks add about {work.known_answers:,}. " * bool(work.known_answers)
            + f"{work.order_warning} {advice} " * bool(work.order_warning and not options["questions"])
            + f"{work.sources_warning} " * bool(work.sources_warning)
            + f"Open it with: seriatim study open {study.id}",
            style_func=str,
        )
        self.stdout.write(str(study.id))

    def manage(self, study: Study, action: str, options: dict[str, Any]) -> None:
        if action == "participants":
            self.print_sheet([bonus_list(study)] if options["bonuses"] else payment_sheet(study))
            for warning in bonuses_of(study, amounts_of(study)).warnings if options["bonuses"] else ():
                self.stderr.write(warning, style_func=str)
            return
        studies.check_designed(study)
        if action == "invite":
            self.print_links(InviteForm(options, study).invite())
        elif action == "status" and options["json"]:
            self.stdout.write(json.dumps(asdict(status_of(study)), ensure_ascii=False))
        elif action == "show":
            self.stdout.write(study_file.dump(study), ending="")
        elif action == "returns":
            self.stdout.write(returns.import_statuses(study, File.at(options["file"])))
        else:
            if action in STATES:
                studies.change_state(study, STATES[action])
            self.print_status(study)

    def print_status(self, study: Study) -> None:
        status = status_of(study)
        order, judging = status.references, status.judging
        judged = f"{study.blocks_noun.capitalize()} judged, once for each judge"
        self.stdout.write(
            f"{study.name} is {study.state}."
            + f" References: {order.done:,} of {order.wanted:,}." * bool(order.wanted)
            + f" {judged}: {judging.done:,} of {judging.wanted:,}." * bool(judging.wanted)
        )
        if judging.unjudged:
            self.stdout.write(
                f"Skipped by all their judges, and so not judged: {counted(judging.unjudged, 'text')}."
            )
        if missing := status.left_out:
            self.stdout.write(
                f"Its systems have since made {counted(missing, 'ordering')} that it lacks. "
                f"Bring them in with: seriatim study open {study.id}"
            )

    def change(self, study: Study, pseudonym: str, action: str) -> None:
        participant = study.participants.filter(pseudonym=pseudonym).first()
        if participant is None:
            raise InputError(
                f"There is no participant {pseudonym!r}. See: seriatim study participants {study.id}"
            )
        if action == "reissue":
            studies.check_designed(study)
            self.print_links([(participant, participants.reissue(participant))])
        else:
            self.stderr.write(changes.change(participant, action), style_func=str)

    def print_links(self, invited: list[tuple[Participant, str]]) -> None:
        address = public_url()
        if not settings.PUBLIC_URL:
            self.stderr.write(f"SERIATIM_URL is not set, so the links begin with {address}.", style_func=str)
        links = [(participant, address + participants.link(token)) for participant, token in invited]
        self.print_sheet(participants.links_sheet(links))

    def print_sheet(self, chunks: Iterable[str]) -> None:
        """Print CSV without Excel's byte order mark, which a script would read as part of the header."""
        self.stdout.write("".join(chunks).removeprefix(BYTE_ORDER_MARK), ending="")


def _add_design_arguments(parser: ArgumentParser) -> None:
    defaults = Study()
    parser.add_argument("collection", help="the collection's name or number")
    parser.add_argument("name")
    parser.add_argument("--from", dest="file", metavar="FILE", help="a study file; other options override it")
    parser.add_argument(
        "--systems", help="names, with commas between (default: all that have something to judge)"
    )
    parser.add_argument("--summaries", type=int, metavar="N", help="a sample (default: all)")
    parser.add_argument("--task", choices=JUDGING_KINDS, help="what judges do (default: grade)")
    for name, meaning in (
        ("annotators", "for each summary"),
        ("judges", "for each summary"),
        ("quota", "the most summaries for one person"),
        ("idle_minutes", "before unanswered work returns to the pool"),
    ):
        default = getattr(defaults, study_file.FIELDS[name]) or "no limit"
        parser.add_argument(_flag(name), type=int, metavar="N", help=f"{meaning} (default: {default})")
    parser.add_argument(
        "--overlap",
        type=float,
        metavar="SHARE",
        help="the share of the summaries that get all those judges; the rest get one (default: 1)",
    )
    asking = parser.add_mutually_exclusive_group()
    asking.add_argument("--questions", choices=READY_SETS, help="a ready set (default: yue)")
    asking.add_argument("--ask", action="append", choices=["q2", "q3"], help="a further question")
    for name in SWITCHES:
        default = "on" if getattr(defaults, name) else "off"
        parser.add_argument(_flag(name), action=BooleanOptionalAction, help=f"(default: {default})")


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _changes(options: dict[str, Any]) -> dict[str, Any]:
    changes = {"name": options["name"].strip()}
    if ready := READY_SETS.get(options["questions"]):
        changes |= ready.settings
    elif options["ask"]:
        asked = [each for each in QUESTIONS.values() if each in YUE or each.key in options["ask"]]
        changes["questions"] = [question.as_json() for question in asked]
    given = {field: options.get(name) for name, field in study_file.FIELDS.items()}
    return changes | {field: value for field, value in given.items() if value is not None}
