"""Run ALBERT's one shared layer as an ONNX Runtime session, with its matrix products in 8-bit integers.

Each token is scaled by its own largest value, so that no text affects another's result. A few channels are
up to a hundred times larger than the rest, and would leave those no precision. They stay in floating point.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Tensor: TypeAlias = NDArray[Any]

WIDTH, HEADS = 768, 12
PREFIX = "albert.encoder.albert_layer_groups.0.albert_layers.0."
# The channels with the largest fourth moments in news, stories and abstracts, at the pinned revision.
LOUD_IN_INPUT = (34, 132, 249, 258, 353, 564, 687, 718)
LOUD_AFTER_ATTENTION = (34, 249, 259, 360, 434, 445, 564, 718)
LOUD_AFTER_GELU = (97, 132, 212, 772, 1139, 1281, 1736, 2286, 2385, 2559, 2582, 2731, 2788, 2830, 2886, 3041)
GELU_MINIMUM = -0.17
GELU_ZERO = 32  # GELU's values are seldom negative, so they get most of a byte's range above this


class _Graph:
    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        self.weights = weights
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node, and return its output's name. An input is an earlier output's name, or a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"node {len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant {len(self.constants)}"))
        return str(self.constants[-1].name)

    def parameters(self, name: str) -> tuple[Tensor, Tensor]:
        return self.weights[f"{PREFIX}{name}.weight"], self.weights[f"{PREFIX}{name}.bias"]

    def linear(self, rows: str, name: str, loud: Sequence[int] = (), *, after_gelu: bool = False) -> str:
        """Add the named linear map. Where maps read the same rows, the runtime merges the repeated steps."""
        weight, bias = self.parameters(name)
        is_quiet = np.ones(weight.shape[1], np.float32)
        is_quiet[list(loud)] = 0
        quiet = self.add("Mul", rows, is_quiet) if loud else rows
        zero = GELU_ZERO if after_gelu else 128
        peak = self.add("ReduceMax", quiet if after_gelu else self.add("Abs", quiet), [1])
        step = self.add("Div", peak, np.float32(255 - zero))
        if after_gelu:
            step = self.add("Max", step, np.float32(-GELU_MINIMUM / zero))
        steps = self.add("Squeeze", step, [1])
        zeros = self.add("Expand", np.uint8(zero), self.add("Shape", steps))
        in_bytes = self.add("QuantizeLinear", quiet, steps, zeros, axis=0)
        columns = (weight * is_quiet).T
        units = np.abs(columns).max(axis=0) / np.float32(127)
        operands = in_bytes, np.rint(columns / units).astype(np.int8), np.float32(1), units, np.uint8(zero)
        product = self.add("Mul", self.add("MatMulIntegerToFloat", *operands, domain="com.microsoft"), step)
        if not loud:
            return self.add("Add", product, bias)
        picked = self.add("Gather", rows, loud, axis=1)
        return self.add("Add", product, self.add("Gemm", picked, weight[:, loud].T, bias))

    def normalised(self, rows: str, change: str, name: str) -> str:
        return self.add(
            "LayerNormalization", self.add("Add", rows, change), *self.parameters(name), epsilon=1e-12
        )

    def attention(self, queries: str, tokens: str) -> str:
        def by_head(states: str, name: str, axes: Sequence[int]) -> str:
            rows = self.linear(self.add("Flatten", states, axis=2), f"attention.{name}", LOUD_IN_INPUT)
            shape = self.add("Concat", self.add("Shape", states, end=2), [HEADS, WIDTH // HEADS], axis=0)
            return self.add("Transpose", self.add("Reshape", rows, shape), perm=axes)

        fit = self.add(
            "MatMul", by_head(queries, "query", (0, 2, 1, 3)), by_head(tokens, "key", (0, 2, 3, 1))
        )
        shares = self.add("Softmax", self.add("Mul", fit, np.float32((WIDTH / HEADS) ** -0.5)))
        mixed = self.add("MatMul", shares, by_head(tokens, "value", (0, 2, 1, 3)))
        rows = self.add("Reshape", self.add("Transpose", mixed, perm=(0, 2, 1, 3)), [-1, WIDTH])
        return self.linear(rows, "attention.dense")

    def session(self, output: str, *, unsigned: bool = False) -> Any:
        """Make a session that runs the graph on "tokens". With `unsigned`, weights are unsigned bytes."""
        given, made = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None)] for name in ("tokens", output)
        )
        model = helper.make_model(
            helper.make_graph(self.nodes, "layer", given, made, self.constants),
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
            ir_version=9,
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # whole batches run side by side, which scales better
        options.add_session_config_entry("session.x64quantprecision", str(int(unsigned)))
        return onnxruntime.InferenceSession(
            model.SerializeToString(),
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # ten times slower than its two parts
        )


def _signed_products_overflow() -> bool:
    """Tell whether products of signed bytes overflow here, as on x86 processors that lack VNNI.

    Unsigned products are right there, but take twice as long.
    """
    ones = np.ones((64, 64), np.float32)
    graph = _Graph({f"{PREFIX}sum.weight": ones, f"{PREFIX}sum.bias": 0 * ones[0]})
    sums = graph.session(graph.linear("tokens", "sum")).run(None, {"tokens": ones})[0]
    return not np.allclose(sums, len(ones))


class Layer:
    """A `Layer` transforms an array [text, token, channel]. `first_only` computes just the first token."""

    def __init__(self, weights: Mapping[str, Tensor], *, first_only: bool = False) -> None:
        graph = _Graph(weights)
        queries = graph.add("Slice", "tokens", [0], [1], [1]) if first_only else "tokens"
        rows = graph.add("Flatten", queries, axis=2)
        rows = graph.normalised(rows, graph.attention(queries, "tokens"), "attention.LayerNorm")
        hidden = graph.add("Gelu", graph.linear(rows, "ffn", LOUD_AFTER_ATTENTION), approximate="tanh")
        change = graph.linear(hidden, "ffn_output", LOUD_AFTER_GELU, after_gelu=True)
        rows = graph.normalised(rows, change, "full_layer_layer_norm")
        output = graph.add("Reshape", rows, graph.add("Shape", queries))
        self._session = graph.session(output, unsigned=_signed_products_overflow())

    def __call__(self, tokens: Tensor) -> Tensor:
        return np.asarray(self._session.run(None, {"tokens": tokens})[0])
