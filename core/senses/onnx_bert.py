"""Turn the published weights of a BERT-like model into a small, fast ONNX graph.

This is what lets the product do without PyTorch.
"""

from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper, save
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.numpy import load_file

from core.arrays import Array

# A layer's parts: query, key, value, attention output, its norm, two dense layers, their norm.
_BERT = (
    "encoder.layer.{}.",
    "attention.self.query attention.self.key attention.self.value attention.output.dense "
    "attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm",
)
_DISTILBERT = (
    "transformer.layer.{}.",
    "attention.q_lin attention.k_lin attention.v_lin attention.out_lin "
    "sa_layer_norm ffn.lin1 ffn.lin2 output_layer_norm",
)
LAYOUTS = {"distilbert": _DISTILBERT, "bert": _BERT, "roberta": _BERT, "xlm-roberta": _BERT}


class _Graph:
    def __init__(self, weights: dict[str, Array], epsilon: float) -> None:
        self.weights, self.epsilon = weights, epsilon
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], output, **attributes))
        return output

    def dense(self, value: str, name: str) -> str:
        product = self.node("MatMul", value, self.weights[f"{name}.weight"].T)
        return self.node("Add", product, self.weights[f"{name}.bias"])

    def norm(self, value: str, other: str, name: str) -> str:
        scale, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        total = self.node("Add", value, other)
        return self.node("LayerNormalization", total, scale, bias, epsilon=self.epsilon)

    def _constant(self, array: Array) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(
            numpy_helper.from_array(np.ascontiguousarray(array, np.float32), name)
        )
        return name


def convert(config: dict[str, Any], safetensors: Path, target: Path) -> None:
    """The graph takes token ids, their positions, each row's length, and the row and position of
    each token whose vector is wanted. Its weights have 8 bits.

    It stops five sixths of the way up: the top layers serve the guessing of masked words, and
    tell senses apart less well.
    """
    kind = config["model_type"]
    weights = {}
    for name, array in load_file(safetensors).items():
        name = name.removeprefix(kind.removeprefix("xlm-") + ".")
        weights[name.replace(".gamma", ".weight").replace(".beta", ".bias")] = array
    graph = _Graph(weights, config.get("layer_norm_eps", 1e-12))
    places = weights["embeddings.position_embeddings.weight"]
    if kind.endswith("roberta"):
        places = places[config["pad_token_id"] + 1 :]
    if (segments := weights.get("embeddings.token_type_embeddings.weight")) is not None:
        places = places + segments[0]
    words = graph.node("Gather", weights["embeddings.word_embeddings.weight"], "input_ids")
    value = graph.norm(words, graph.node("Gather", places, "position_ids"), "embeddings.LayerNorm")

    prefix, parts = LAYOUTS[kind]
    heads = config.get("n_heads") or config["num_attention_heads"]
    contributed = {"domain": "com.microsoft"}
    layers = round(5 / 6 * (config.get("n_layers") or config["num_hidden_layers"]))
    for layer in range(layers):
        *qkv, out, first_norm, up, down, last_norm = (
            prefix.format(layer) + p for p in parts.split()
        )
        matrix, bias = (
            np.concatenate([weights[f"{n}.{p}"] for n in qkv]) for p in ("weight", "bias")
        )
        attended = graph.node(
            "Attention", value, matrix.T, bias, "lengths", num_heads=heads, **contributed
        )
        value = graph.norm(graph.dense(attended, out), value, first_norm)
        wide = graph.node("Gelu", graph.dense(value, up), **contributed)
        value = graph.norm(graph.dense(wide, down), value, last_norm)
    # Activations are rounded by the range of all the tokens present. Picking these any earlier
    # would change that rounding, and with it the distances that ``contrast`` has thresholds for.
    value = graph.node("GatherND", value, "wanted")

    describe = helper.make_tensor_value_info
    inputs = [
        describe("input_ids", TensorProto.INT64, ["batch", "length"]),
        describe("position_ids", TensorProto.INT64, ["length"]),
        describe("lengths", TensorProto.INT32, ["batch"]),
        describe("wanted", TensorProto.INT64, ["tokens", 2]),
    ]
    outputs = [describe(value, TensorProto.FLOAT, ["tokens", places.shape[1]])]
    model = helper.make_model(
        helper.make_graph(graph.nodes, kind, inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )
    exact = target.with_suffix(".exact")
    save(model, exact)
    quantize_dynamic(
        exact,
        target,
        op_types_to_quantize=["MatMul", "Attention"],
        per_channel=True,
        reduce_range=True,  # processors without VNNI overflow on the full 8 bits
        weight_type=QuantType.QInt8,
        extra_options={"DefaultTensorType": TensorProto.FLOAT},
    )
    exact.unlink()
