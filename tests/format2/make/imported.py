"""The grades and ranks that were collected elsewhere, from people and from models."""

from itertools import product

from grading.models import Study
from tests.format2.make.commands import MORE, SAMPLE, bring_in, import_records, seriatim, table, written
from tests.format2.make.people import chance
from tests.format2.make.texts import WRITERS, import_scores, import_texts

JUDGES = ("ash", "birch", "cedar")
SYSTEMS = ("alpha", "beta", "gamma")
ABSENT = [{"set": f"topic{number}"} for number in range(1, 7)]
SIX = SAMPLE + MORE[:2]


def rows(subjects, systems=SYSTEMS, judges=JUDGES[:2], **scales):
    """Each scale runs from its worst answer to its best, and the earlier systems are the better ones."""

    def drawn(scale, system):
        share = chance.gauss(0.8 - 0.6 * systems.index(system) / (len(systems) - 1), 0.2)
        return scale[round(min(1, max(0, share)) * (len(scale) - 1))]

    return [
        {**subject, "system": system, "judge": judge}
        | {key: drawn(scale, system) for key, scale in scales.items()}
        for subject, system, judge in product(subjects, systems, judges)
    ]


def without(column, given):
    return [{key: value for key, value in row.items() if key != column} for row in given]


def import_grades(name, given, options="", collection="Elsewhere"):
    bring_in(collection, "grades", table(f"{name}.csv", given), *options.split())


def of_sets(sets, **summary):
    return [{"set": each["id"], **summary} for each in sets]


def make_placeholders():
    four, five = range(1, 5), range(1, 6)
    solo = SAMPLE[2] | {"summaries": SAMPLE[2]["summaries"][:1]}
    import_records("Elsewhere", "sets", [*SAMPLE[:2], solo])
    seriatim("run", "Elsewhere", "--method", "co,chnno")
    orderers = ("chnno", "co", "unseen")
    subjects = [
        {"set": "flood", "summary": "abstract"},
        {"set": "flood", "summary": "lost"},
        {"set": "nowhere", "summary": "A"},
    ]
    import_grades("Placeholder summary", rows(subjects, orderers, grade=four, q1=five))
    import_grades("No summary column", rows(of_sets(SAMPLE[:3]), orderers, grade=four))

    later, writers = [SAMPLE[3], *MORE[:3]], ("brief", "late", "muddled")
    import_grades("Before the texts", rows(of_sets(later), writers, fluency=five), "--scale 1-5")
    import_grades("Before the summaries", rows(of_sets(later[:2], summary="abstract"), orderers, grade=four))
    import_scores("Elsewhere", later, writers, ["early_score"])
    # Two of the sets then come with their documents, and two are made by the import of texts.
    import_records("Elsewhere", "sets", later[:2])
    import_texts("Elsewhere", later, writers)
    import_scores("Elsewhere", later, writers, ["late_score"])
    import_grades("After the texts", rows(of_sets(later), writers, fluency=five), "--scale 1-5")

    items = [{"item": f"{row['set']}-{row['system']}"} | row for row in rows(ABSENT[:2], grade=four)]
    import_grades("Items only", without("set", without("system", items)))
    items = [{"item": f"{row['set']}-{row['system']}"} | row for row in rows(ABSENT, grade=four)]
    shared = [row | {"system": "delta"} for row in items if row["system"] == "alpha"]
    import_grades("Shared item", items + shared)


def make_scales():
    few = ABSENT[:3]
    import_grades("Plain grades", rows(ABSENT, judges=JUDGES, grade=range(1, 5)))
    import_grades("Plain grades to seven", rows(few, grade=range(1, 8)), "--scale 1-7")
    import_grades("Usual labels", rows(few, grade=("Unacceptable", "Poor", "Acceptable", "Perfect")))
    import_grades("Worded levels", rows(few, grade=("bad", "fair", "good")), "--map levels=bad,fair,good")
    import_grades("Percentages", rows(few, adequacy=[n / 2 for n in range(201)]), "--scale 0-100")
    import_grades("Lower is better", rows(ABSENT, errors=range(5, -1, -1)), "--scale 0-5 --better lower")
    import_grades(
        "From zero",
        rows(few, quality=range(11), signed=range(-2, 3)),
        "--question quality --question signed --scale quality=0-10 --scale signed=-2-2",
    )
    import_grades(
        "Tied ranks",
        rows(ABSENT, judges=JUDGES, rank=(3, 2, 1), merit=(1, 2, 3)),
        "--ranks --question rank --question merit --better merit=higher",
    )


def make_models():
    scales = {"five": range(1, 6), "effort": range(100, -1, -1)}
    meaning = "--question five --question effort --scale five=1-5 --scale effort=0-100 --better effort=lower"
    with_model = (*JUDGES[:2], "robot")
    import_grades("With a model", rows(ABSENT, judges=with_model, **scales), f"{meaning} --model-judge robot")
    ranked = rows(ABSENT, judges=with_model, rank=(3, 2, 1))
    import_grades("Ranks with a model", ranked, "--ranks --model-judge robot")

    # A model's table with no people in it is stored as scores, and makes no study.
    people = rows(ABSENT, **scales)
    import_grades("People apart", people, meaning)
    import_grades("Model apart", rows(ABSENT, judges=["oracle"], **scales), f"{meaning} --model-judge oracle")
    import_grades(
        "Model of errors",
        rows(ABSENT, judges=["counter"], errors=range(5, -1, -1)),
        "--scale 0-5 --better lower --model-judge counter",
    )
    alone = rows(of_sets(SIX), WRITERS, ["critic"], **scales)
    import_grades("Model of texts", alone, f"{meaning} --model-judge critic", "Texts")
    ranked = rows(of_sets(SIX), WRITERS, ["sorter"], overall=(4, 3, 2, 1), confusing=(4, 3, 2, 1))
    options = "--ranks --question overall --question confusing --model-judge sorter"
    import_grades("Model of ranks", ranked, options, "Texts")
    orderings = rows(
        of_sets(SIX, summary="abstract"), ("chnno", "co"), ["reader"], grade=range(1, 5), q1=range(1, 6)
    )
    import_grades("Model of orderings", orderings, "--model-judge reader", "News")


def read_back(client):
    for name, raw, options in (("Default", "grades", ""), ("Ranks", "ranks", "--ranks --question overall")):
        path = f"/studies/{Study.objects.get(name=name).id}/report/raw/{raw}.csv"
        file = written(f"{name} read back.csv", client.get(path).getvalue().decode())
        bring_in("News", "grades", file, *options.split())
