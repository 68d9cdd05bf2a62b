"""Ridding a traced ONNX graph of all that need not be computed for each image."""

import logging

import numpy as np
import onnx
import onnx_ir as ir
from onnx_ir.passes import common
from onnxscript import optimizer

_LARGEST_FOLDED = 1 << 24  # in values. Position embeddings are well below.


def tidied(model: onnx.ModelProto) -> onnx.ModelProto:
    """Return it with its constants folded, and without nodes that are unused or do nothing."""
    logging.getLogger("onnxscript").setLevel(logging.ERROR)  # it tells of all that it leaves
    del model.graph.value_info[:]  # the exporter may have guessed these shapes from its example
    tidy = ir.from_proto(model)
    while True:  # each size that becomes a constant may settle the shapes after it
        optimizer.fold_constants(
            tidy,
            onnx_shape_inference=True,
            input_size_limit=_LARGEST_FOLDED,
            output_size_limit=_LARGEST_FOLDED,
            should_fold=lambda node: node.op_type == "ConstantOfShape" or None,
        )
        common.ShapeInferencePass(strict_mode=False)(tidy)
        if not sum(_simplify(node) for node in list(tidy.graph)):
            break
    ir.passes.Sequential(
        common.IdentityEliminationPass(),
        common.RemoveUnusedNodesPass(),
        common.LiftConstantsToInitializersPass(lift_all_constants=True, size_limit=0),
        common.DeduplicateInitializersPass(),
        common.CommonSubexpressionEliminationPass(),
    )(tidy)
    model = ir.to_proto(tidy)
    del model.graph.value_info[:]
    return model


def _simplify(node: ir.Node) -> bool:
    """Replace a node that reads a fixed size or changes nothing, and say whether it was one."""
    if (size := _fixed_size(node)) is not None:
        simpler = ir.node("Constant", [], {"value": ir.tensor(size)})
    elif _changes_nothing(node):
        simpler = ir.node("Identity", node.inputs[:1])
    else:
        return False
    assert node.graph is not None
    ir.convenience.replace_nodes_and_values(
        node.graph, node, [node], [simpler], node.outputs, simpler.outputs
    )
    return True


def _fixed_size(node: ir.Node) -> np.ndarray | None:
    source = node.inputs[0].producer() if node.op_type == "Gather" and node.inputs[0] else None
    if source is None or source.op_type != "Shape" or not source.inputs[0]:
        return None
    shape, axis = source.inputs[0].shape, _constant(node, 1)
    if shape is None or axis is None or axis.size != 1 or not shape.is_static(axis.item()):
        return None
    return np.full_like(axis, shape[axis.item()])


def _changes_nothing(node: ir.Node) -> bool:
    if node.op_type == "Pad":
        return (pads := _constant(node, 1)) is not None and not pads.any()
    if node.op_type != "Slice" or not node.inputs[0] or (shape := node.inputs[0].shape) is None:
        return False
    limits = [_constant(node, place) for place in range(1, 5)]
    match [each.item() for each in limits if each is not None and each.size == 1]:
        case [0, end, axis, 1]:
            return shape.is_static(axis) and end >= shape[axis]
    return False


def _constant(node: ir.Node, place: int) -> np.ndarray | None:
    value = node.inputs[place] if place < len(node.inputs) else None
    tensor = ir.convenience.get_const_tensor(value) if value else None
    return None if tensor is None else tensor.numpy()
