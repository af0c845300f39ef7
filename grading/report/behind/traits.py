"""A table's cell uses these names to ask for some of a system's texts."""

from grading.questions.graded import Scale, Trait

EMPTY = Trait("Empty texts", "count")
# These are the ways to sort.
WORST, BEST, DISPUTED = "worst", "best", "disagreement"
# Each outcome of a comparison has the sign of the first system's lead.
OUTCOMES = {"Wins": 1, "Ties": 0, "Losses": -1}


def at_level(name: str) -> Trait:
    return Trait(f"Answers of “{name}”", "count")


def level_or_better(scale: Scale, least: float) -> Trait:
    return Trait(f"Share of “{scale.in_words(least)}” or better", "share")
