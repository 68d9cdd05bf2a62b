"""Instance masks and keypoints, drawn over an image."""

import cv2
import numpy as np
from pycocotools import mask as rle

from vissl_uota.data.masks.legend import default_colour
from vissl_uota.tasks.detection.writing import Finding

_OPACITY, _LINES_A_SIDE = 0.4, 350
_SURE = 0.05  # the keypoints that detectron2's own pictures show


def draw_masks_and_keypoints(pixels: np.ndarray, finding: Finding) -> np.ndarray:
    """Return a copy of uint8 `[height, width, 3]` with the finding's `extras`, the best on top.

    A mask has its class's colour. Each kind of keypoint has its own, and an unsure one is a ring.
    """
    picture = pixels.copy()
    line = max(1, round((pixels.shape[0] * pixels.shape[1]) ** 0.5 / _LINES_A_SIDE))
    masks = list(zip(finding.extras.get("segmentation", ()), finding.detections.labels))  # noqa: B905
    for encoded, label in reversed(masks):
        mask, colour = np.ascontiguousarray(rle.decode(encoded)), default_colour(int(label))
        picture[mask > 0] = (1 - _OPACITY) * pixels[mask > 0] + _OPACITY * np.array(colour)
        outlines, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        cv2.drawContours(picture, outlines, -1, colour, line)
    for points in reversed(finding.extras.get("keypoints", ())):
        for number, (x, y, score) in enumerate(np.reshape(points, (-1, 3))):
            thickness = cv2.FILLED if score > _SURE else line
            cv2.circle(picture, (round(x), round(y)), 3 * line, default_colour(number), thickness)
    return picture
