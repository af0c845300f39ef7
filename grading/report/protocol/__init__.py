"""The files that let others review a study and run it again."""

from importlib.metadata import version

from grading.measures.data import Design
from grading.measures.measure import Measure
from grading.questions import Graded
from grading.report.analysis import Analysis
from grading.report.prose import Paragraph
from grading.report.protocol.bibliography import bibliography
from grading.report.protocol.datasheet import datasheet
from grading.report.scoring import SEED
from grading.report.sections.asked_models import blocks_for_protocol
from ordering.output.markdown import escaped
from ordering.output.phrases import one_line


def protocol_files(analysis: Analysis, methods: list[Paragraph]) -> dict[str, str]:
    """Answers that were collected elsewhere have no record of what judges were shown."""
    design = analysis.data.design
    files = {"protocol.md": _protocol(analysis), "references.bib": bibliography(analysis, methods)}
    if analysis.judges:
        files["datasheet.md"] = datasheet(analysis)
    if design and design.study_file:
        files["study.toml"] = design.study_file
    return files


def _protocol(analysis: Analysis) -> str:
    data = analysis.data
    design = data.design or Design(0, 0)
    facts = {
        "Software": f"Seriatim {version('seriatim')}",
        "Seed of the report's random orders": str(SEED),
        **{name.capitalize(): fact for name, fact in design.facts.items()},
    }
    blocks = [
        f"# The protocol of {escaped(data.name)}",
        "\n".join(f"- {escaped(name)}: {escaped(fact)}" for name, fact in facts.items()),
    ]
    if not data.design:
        blocks.append("The answers were collected elsewhere, so what judges were shown is not on record.")
    if any(person.simulated for person in data.people):
        blocks.append("Some participants were simulated by a program.")
    blocks.append("## Questions")
    for measure in analysis.asked:
        blocks.append(f"### {escaped(_described(measure))}")
        if (scale := measure.scale).is_worded or scale.explanations:
            lines = (
                f"{value:g} is " * (name.split()[:1] != [f"{value:g}"])
                + name
                + f": {scale.explanations.get(value)}" * (value in scale.explanations)
                for value, name in scale.categories.items()
            )
            blocks.append("\n".join(f"- {escaped(line)}" for line in lines))
        elif isinstance(question := measure.question, Graded) and (defined := question.definitions.items()):
            blocks.append("\n".join(f"- {escaped(f'{name}: {meaning}')}" for name, meaning in defined))
    for heading, text in design.wording.items():
        if text:
            blocks += [
                f"## {escaped(heading)}",
                "\n".join(f"> {escaped(line)}".rstrip() for line in text.splitlines()),
            ]
    return "\n\n".join(blocks + blocks_for_protocol(data)) + "\n"


def _described(measure: Measure) -> str:
    """Name a question, with its prompt and any scale that it was answered on."""
    question = measure.question
    parts = [f"“{one_line(question.prompt)}”"] if question.prompt else []
    if measure.is_absolute and isinstance(question, Graded):
        parts.append(question.in_brief)
    return f"{question.label} ({'; '.join(parts)})" if parts else question.label
