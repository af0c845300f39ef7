"""Each kind of task is one module here, with one ES module in `static/js/work/kinds/`.

A kind of judging keeps its figures in a submodule, `measure`, because participants' pages do without numpy.
"""

from grading.kinds.base import JudgingKind, TaskKind
from grading.kinds.best_worst import BestWorst
from grading.kinds.grade import Grade
from grading.kinds.order import Order, Repair
from grading.kinds.pair import Pair
from grading.kinds.rank import Rank

__all__ = ["JUDGING_KINDS", "KINDS", "ORDER", "REPAIR", "USUAL_JUDGING", "JudgingKind", "TaskKind"]

JUDGING_KINDS: dict[str, JudgingKind] = {kind.name: kind for kind in (Grade(), Rank(), Pair(), BestWorst())}
KINDS: dict[str, TaskKind] = {kind.name: kind for kind in (*JUDGING_KINDS.values(), Order(), Repair())}
USUAL_JUDGING = JUDGING_KINDS[Grade.name]
ORDER, REPAIR = Order.name, Repair.name
