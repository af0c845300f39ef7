"""Word what the controls were, and how many answers they took."""

from grading.measures.measure import Measure
from ordering.output.phrases import counted


def control_count(measure: Measure) -> str:
    """Say how many of the answers that count had a control, or nothing if none did."""
    if not (count := measure.answers_with_controls):
        return ""
    answers = counted(len(measure.answerers), measure.words.answer)
    which = f" on {measure.question.label}" * (len(measure.data.questions) > 1)
    data = measure.data
    own = " that no system made" * any((each & data.under_test).any() for each in data.controls.values())
    if measure.is_absolute:
        return f"Of the {answers}{which}, {count:,} went to controls{own}."
    return f"Of the {answers}{which}, {count:,} involved a control{own}."


def what_controls_were(measure: Measure) -> list[str]:
    """Say how this study made its controls, unless they were orderings like everything else."""
    data, kinds = measure.data, measure.controls()
    if not data.design or data.text_noun == "ordering":
        return []
    shuffled = {
        True: "a summary of the set",
        False: f"one of the systems' texts, drawn at random for each {data.summary_noun},",
    }
    made = sorted({shuffled[bool(item.order)] for item in data.items_with("random_control")})
    meanings = {
        "Random control": f"A random control was {' or '.join(made)} with its sentences shuffled.",
        "Human control": "A human control was a summary of the set, in a person's order.",
    }
    return [meaning for kind, meaning in meanings.items() if kind in kinds]
