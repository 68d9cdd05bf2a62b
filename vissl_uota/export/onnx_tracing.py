"""Tracing a network into an ONNX graph of old and plain operators, which most runtimes have.

It uses PyTorch's TorchScript exporter, since the newer one writes no opset below 18.
"""

import io
import warnings
from collections.abc import Mapping

import torch
from torch import Tensor, nn

from vissl_uota.export import onnx_boxes
from vissl_uota.export.onnx_operators import PlainOperators

OPSET = 13  # of ONNX 1.8, with IR version 7. It is the first that quantises channel by channel.
_LATER_OPSET = 17  # with IR version 8, for a network that needs an operator which that lacks


def traced(
    network: nn.Module,
    example: Tensor,
    axes: Mapping[str, Mapping[int, str]],
    facts: Mapping[str, str],
) -> tuple[bytes, int]:
    """Return the ONNX file of a network from one tensor to a tuple of them, and its opset.

    Args:
        axes: For the input and then each output, by name, the names of the axes of any length.
        facts: The file's metadata.
    """
    import onnx

    from vissl_uota.export.onnx_tidying import tidied  # which needs the extra `onnx`

    plain = _Plain(network).eval()
    try:
        content = _exported(plain, example, axes, opset := OPSET)
    except torch.onnx.errors.UnsupportedOperatorError:
        content = _exported(plain, example, axes, opset := _LATER_OPSET)
    model = tidied(onnx.load_from_string(content))
    # If the height and width have names, OpenCV 4 passes over all pooling while it loads a file,
    # and then finds that a ResNet's maps do not fit each other.
    for side in model.graph.input[0].type.tensor_type.shape.dim[1:]:
        side.ClearField("dim_param")
    for output, shape in zip(model.graph.output, plain.shapes, strict=True):
        free, kind = axes[output.name], output.type.tensor_type.elem_type
        stated = [free.get(axis, size) for axis, size in enumerate(shape)]
        output.CopyFrom(onnx.helper.make_tensor_value_info(output.name, kind, stated))
    for key, value in facts.items():
        model.metadata_props.add(key=key, value=value)
    return model.SerializeToString(), opset


def _exported(
    network: nn.Module, example: Tensor, axes: Mapping[str, Mapping[int, str]], opset: int
) -> bytes:
    (input_name, *output_names), file = axes, io.BytesIO()
    torch.onnx.register_custom_op_symbolic(
        "vissl_uota::surviving_scores", onnx_boxes.surviving_scores, OPSET
    )
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")  # that sizes become constants, which the check then tests
        torch.onnx.export(
            network,
            (example,),
            file,  # type: ignore[arg-type]
            input_names=[input_name],
            output_names=output_names,
            dynamic_axes={name: dict(free) for name, free in axes.items()},
            opset_version=opset,
            dynamo=False,
        )
    return file.getvalue()


class _Plain(nn.Module):
    """A network in plain operators, which notes the `shapes` of its outputs."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, images: Tensor) -> tuple[Tensor, ...]:
        # The exporter has just turned on its log, which prints the whole graph after a failure.
        torch._C._jit_set_onnx_log_enabled(False)
        with PlainOperators():
            outputs = self.network(images)
        self.shapes = [list(map(int, each.shape)) for each in outputs]
        return outputs
