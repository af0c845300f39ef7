"""The studies that were run on the site."""

from decimal import Decimal

from grading.design import rules
from grading.design.questions import READY_SETS
from grading.design.study_file import QuestionTable
from grading.people.tokens import new_token
from tests.format2.make.commands import MORE, SAMPLE, become, draft, import_records, opened, seriatim, table
from tests.format2.make.people import Person, choices
from tests.format2.make.texts import WRITERS


def question(key, prompt, levels=(), **more):
    return {"key": key, "prompt": prompt, "levels": list(map(str, levels)), **more}


TEN = question("quality", "How good is it, from 0 to 10?", range(11))
FALLING = question("falling", "How clear is it? 5 is best.", range(5, 0, -1), better="lower")
SCHOOL = question("school", "Which school mark does it earn? 1 is best.", range(5, 0, -1))
GAPS = question("gaps", "How many points does it earn?", (0, 1, 5))
SIGNED = question("signed", "Is it worse or better than you expected?", range(-2, 3))
MIXED = question("mixed", "How fluent is it?", ("1 - poor", 2, 3, 4, "5 - good"))
FROM_ZERO = question("from_zero", "How lively is it?", ("0 - dull", "1 - fair", "2 - lively"))
FIVE = question("five", "How many stars does it earn?", range(1, 6))
SLIPS = question("slips", "How many slips has it?", range(4), better="lower")
ERRORS = question(
    "errors",
    "How many errors has it?",
    ("None", "Some", "Many"),
    meanings=["Not one.", "One or two.", "Three or more."],
    better="lower",
)
USE = question("use", "Read it once.\nWhat would you do with it?", ("Drop | rewrite", "Edit", "Keep"))
EFFORT = question("effort", "How much would you have to edit?", range=[0, 100], better="lower")
SHARE = question("share", "What share of it is in its place?", range=[0, 1])
WORD_ORDER = question("word_order", "How natural is its word order?", ("Odd", "Fair", "Natural"))
COMPARED = [
    question("overall", "Which text reads better?"),
    question("confusing", "Which text is more confusing?", better="lower"),
]
QUESTIONNAIRE = [
    {"prompt": "Is English your first language?", "options": ["Yes", "No"]},
    {"prompt": "What is your work?"},
    {"prompt": "Do you read the news daily?", "options": ["Yes", "No"]},
]
SIX = [f"{each['id']}/abstract" for each in SAMPLE + MORE[:2]]
JUDGED = {"annotators": 0, "judges": 2, "repairs": False, "systems": ["co", "chnno"], "summaries": SIX}
SMALL = JUDGED | {"summaries": SIX[:3]}


def change(study, **changes):
    rules.save(study, changes)
    study.refresh_from_db()


def judged(name, collection="News", **settings):
    study = opened(name, collection, **settings)
    Person(study, "reviser").revise_skip_and_flag()
    Person(study, "second judge").finish_all()
    return study


def make_default():
    study = opened(
        "Default",
        annotators=1,
        judges=2,
        systems=["co", "twin", "chnno"],
        summaries=SIX,
        questionnaire=QUESTIONNAIRE,
        wording={"title": "Which order reads best?", "consent": "I agree to take part."},
    )
    annotator = Person(study, "annotator", "annotator", replies=("Yes", "Lighthouse keeper", "No"))
    annotator.answer(annotator.finish()[0], comment="On second thoughts.")
    annotator.finish_all()
    erased, excluded, withdrawn = (Person(study, story) for story in ("erased", "excluded", "withdrawn"))
    erased.finish()
    erased.undergo("erase")
    excluded.finish()
    excluded.undergo("exclude")
    withdrawn.finish()
    withdrawn.post("withdraw/", {})
    gone = (erased.row.pseudonym, withdrawn.row.pseudonym)
    choices[study.name] = [each for each in choices[study.name] if each["participant"] not in gone]
    Person(study, "declined", agrees=False)
    Person(study, "reviser", replies=("No", "Kite maker & *juggler*", "Yes")).revise_skip_and_flag()
    second = Person(study, "second judge", replies=("Yes", "", "Yes"))
    second.finish()
    change(study, judges_per_summary=3, wording=study.wording | {"consent": "I agree, and I am an adult."})
    second.consent()
    second.finish_all()
    Person(study, "third judge").finish_all()
    become(study, "close")


def make_closed_studies():
    numerals = [TEN, FALLING, SCHOOL, GAPS, SIGNED, MIXED, FROM_ZERO, FIVE, SLIPS]
    for name, settings in {
        "Numerals": JUDGED | {"question": numerals},
        "Descending": SMALL | {"question": [FALLING, TEN]},
        "Worded": JUDGED | {"question": [ERRORS, USE, EFFORT, SHARE, WORD_ORDER]},
        "Ranks": JUDGED | {"task": "rank", "question": COMPARED, "systems": ["co", "twin", "chnno"]},
        "Pairs": JUDGED | {"task": "pair", "question": COMPARED},
        "Own texts": SMALL | {"systems": ["co", *WRITERS], "question": [FIVE], "judges_see_sources": True},
    }.items():
        become(judged(name, **settings), "close")
    grade, *others = ({k: v for k, v in each.as_json().items() if v} for each in READY_SETS["yue"].questions)
    reworded = [grade | {"prompt": "How faithful is it to the articles?"}, *others]
    become(judged("Reworded", **SMALL, question=reworded), "pause")


def make_studies_of_texts():
    settings = {"annotators": 0, "judges": 2}
    become(judged("Texts alone", "Texts", **settings, question=[FIVE, EFFORT]), "close")
    become(judged("Texts ranked", "Texts", **settings, task="rank", question=COMPARED[::-1]), "close")
    # The collection gains its first summary only now.
    import_records("Texts", "sets", [MORE[2] | {"documents": [], "summaries": MORE[2]["summaries"][:1]}])


def make_drafts():
    draft("Draft", **SMALL, question=[TEN, FALLING, ERRORS, USE, SHARE], questionnaire=QUESTIONNAIRE)
    draft("Draft ranks", **SMALL, task="rank", question=COMPARED[:1])
    draft("Draft pairs", **SMALL, task="pair")


def make_crowd():
    study = opened("Crowd", **SMALL, quota=2, question=[SIGNED], questionnaire=QUESTIONNAIRE)
    change(
        study,
        crowd_open=True,
        crowd_token=new_token(),
        completion_code="DONE-1234",
        no_work_code="EARLY-5678",
        return_url="https://crowd.example.org/complete?cc=DONE-1234",
        pay_rate=Decimal("0.125"),
        pay_unit="item",
    )
    Person(study, "paid worker", worker_id="worker-paid", replies=("Yes", "Map folder", "Yes")).finish_all()
    Person(study, "returned worker", worker_id="worker-returned", replies=("No", "", "Yes")).finish()
    returns = table("returns.csv", [{"Participant id": "worker-returned", "Status": "RETURNED"}])
    seriatim("study", "returns", study.id, returns)
    early = Person(study, "worker sent away", worker_id="worker-early")
    early.finish()
    become(study, "close")
    early.tasks()
    become(study, "open")
    # The replies so far are to a question that is no longer asked.
    change(study, questionnaire=study.questionnaire[1:])
    busy = Person(study, "working worker", worker_id="worker-busy", replies=("Bell tuner", "No"))
    busy.answer(busy.tasks()[0])
    return study


def make_open_studies():
    """Gives them by name. Each has room for the people who go on to work without a connection."""
    roomy = SMALL | {"judges": 5}
    numerals = opened("Open numerals", **roomy | {"annotators": 1}, question=[SIGNED])
    Person(numerals, "annotator", "annotator").finish()
    asked = [TEN, FALLING, GAPS, SIGNED, ERRORS, SHARE]
    change(numerals, questions=as_stored(asked))
    Person(numerals, "reviser").revise_skip_and_flag()
    midway = Person(numerals, "midway")
    midway.answer(midway.tasks()[0])
    revoked = Person(numerals, "revoked")
    revoked.undergo("revoke")
    studies = [
        numerals,
        opened("Open orders", annotators=3, judges=0, summaries=SIX[:2]),
        opened("Open repairs", **roomy | {"repairs": True}),
        opened("Open ranks", **roomy, task="rank", question=COMPARED),
        opened("Open pairs", **roomy, task="pair", question=COMPARED),
    ]
    for study in studies[1:]:
        Person(study, "first", "judge" if study.judges_per_summary else "annotator").finish()
        change(study, idle_minutes=45)
    return {study.name: study for study in studies}


def as_stored(tables):
    return [QuestionTable(**each).as_question().as_json() for each in tables]
