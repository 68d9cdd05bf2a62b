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

OPSET, IR_VERSION = 13, 7  # of ONNX 1.8, the first that quantises each channel on its own


def traced(
    network: nn.Module,
    example: Tensor,
    axes: Mapping[str, Mapping[int, str]],
    facts: Mapping[str, str],
) -> bytes:
    """Return the ONNX file of a network from one tensor to a tuple of them.

    Args:
        axes: For the input and then each output, by name, the names of the axes of any length.
        facts: The file's metadata.
    """
    import onnx

    from vissl_uota.export.onnx_tidying import tidied  # which needs the extra `onnx`

    (input_name, *output_names), file, plain = axes, io.BytesIO(), _Plain(network).eval()
    torch.onnx.register_custom_op_symbolic(
        "vissl_uota::surviving_scores", onnx_boxes.surviving_scores, OPSET
    )
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")  # that sizes become constants, which the check then tests
        torch.onnx.export(
            plain,
            (example,),
            file,  # type: ignore[arg-type]
            input_names=[input_name],
            output_names=output_names,
            dynamic_axes={name: dict(free) for name, free in axes.items()},
            opset_version=OPSET,
            dynamo=False,
        )
    model = tidied(onnx.load_from_string(file.getvalue()))
    # If the height and width have names, OpenCV 4 passes over all pooling while it loads a file,
    # and then finds that a ResNet's maps do not fit each other.
    for side in model.graph.input[0].type.tensor_type.shape.dim[1:]:
        side.ClearField("dim_param")
    for output, shape in zip(model.graph.output, plain.shapes, strict=True):
        free, kind = axes[output.name], output.type.tensor_type.elem_type
        stated = [free.get(axis, size) for axis, size in enumerate(shape)]
        output.CopyFrom(onnx.helper.make_tensor_value_info(output.name, kind, stated))
    del model.graph.value_info[:]
    model.ir_version = IR_VERSION
    for key, value in facts.items():
        model.metadata_props.add(key=key, value=value)
    return model.SerializeToString()


class _Plain(nn.Module):
    """A network in plain operators, which notes the `shapes` of its outputs."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, images: Tensor) -> tuple[Tensor, ...]:
        with PlainOperators():
            outputs = self.network(images)
        self.shapes = [list(map(int, each.shape)) for each in outputs]
        return outputs
