"""Segmentation masks: finding them, reading them as class numbers, drawing and writing them."""

from vissl_uota.data.masks.drawing import overlay, write_mask
from vissl_uota.data.masks.finding import MaskData, find_masks, has_masks, masks_to_test_on
from vissl_uota.data.masks.legend import IGNORE, Legend
from vissl_uota.data.masks.masked_images import MaskedImages

__all__ = [
    "IGNORE",
    "Legend",
    "MaskData",
    "MaskedImages",
    "find_masks",
    "has_masks",
    "masks_to_test_on",
    "overlay",
    "write_mask",
]
