"""The figures of a report that must outlast an upgrade, without their intervals."""


def figures(report):
    return {
        "counts": report["counts"],
        "ranking": report["ranking"],
        "means": by_system(report, "means"),
        "agreement": {question: _values(found) for question, found in report["agreement"].items()},
        "automatic_means": by_system(report, "automatic_means"),
    }


def by_system(report, table):
    return {row["system"]: _values(row) for row in report["tables"].get(table, [])}


def _values(row):
    return {
        key: cell["value"] if isinstance(cell, dict) else cell for key, cell in row.items() if key != "system"
    }
