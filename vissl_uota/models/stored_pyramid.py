"""Where files keep a model's pyramid: among a checkpoint's heads, or in an export's metadata.

The metadata is text, which libraries pass over, so they still load the export's tensors strictly.
"""

import base64

import safetensors.torch
from safetensors import SafetensorError
from torch import Tensor

from vissl_uota.errors import as_usage_error
from vissl_uota.models.pyramid import Pyramid
from vissl_uota.models.weight_files import Weights, WeightsFile

IN_HEADS = "0.pyramid."  # what its tensors' names begin with among the heads
_IN_METADATA = "pyramid"


def pyramid_among(heads: Weights) -> dict[str, Tensor]:
    """Return the pyramid's tensors among those of a model's heads, under its own names."""
    return {k.removeprefix(IN_HEADS): v for k, v in heads.items() if k.startswith(IN_HEADS)}


def pyramid_weights(file: WeightsFile) -> dict[str, Tensor]:
    """Return the tensors of the file's pyramid, or nothing."""
    if text := file.description.get(_IN_METADATA):
        with as_usage_error(f"The pyramid in {file.path} is damaged", ValueError, SafetensorError):
            return safetensors.torch.load(base64.b64decode(text))
    return pyramid_among(file.vissl_state.get("heads", {}))


def pyramid_record(pyramid: Pyramid | None) -> dict[str, str]:
    """Return the metadata that holds a pyramid: a safetensors file of its own, in base64."""
    if pyramid is None:
        return {}
    tensors = {key: value.cpu().contiguous() for key, value in pyramid.state_dict().items()}
    return {_IN_METADATA: base64.b64encode(safetensors.torch.save(tensors)).decode()}
