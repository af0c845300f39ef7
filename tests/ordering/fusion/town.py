"""A set that is not small: many reports of a flood, and one sentence on its cost."""

import datetime as dt
import random

from ordering.corpus import Document, DocumentSet

COST = "Insurers expect claims to cost nine million pounds before winter."
_WHO = ["Firefighters", "Soldiers", "Volunteers", "Engineers", "Farmers", "Nurses", "Teachers", "Divers"]
_DID = ["inspected", "cleared", "guarded", "photographed", "repaired", "searched", "drained", "measured"]
_WHAT = ["cellars", "bridges", "barns", "roads", "schools", "gardens", "chapels", "warehouses", "tunnels"]
_HOW = ["ladders", "torches", "pumps", "ropes", "shovels", "tractors", "buckets", "radios", "sandbags"]
_draw = random.Random(0).choice


def _report(day):
    lines = [
        f"{_draw(_WHO)} {_draw(_DID)} flooded {_draw(_WHAT)} and {_draw(_WHAT)} "
        f"with {_draw(_HOW)} and {_draw(_HOW)} on Monday."
        for _ in range(9)
    ]
    return Document(str(day), " ".join(lines + [COST] * (day == 3)), date=dt.date(2024, 3, 4 + day))


TOWN = DocumentSet("town", tuple(map(_report, range(6))))
