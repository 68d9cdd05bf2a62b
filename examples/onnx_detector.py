"""Print the boxes that an exported detector finds. It needs only onnxruntime, NumPy and Pillow.

python onnx_detector.py cars.onnx frame.jpg [more.jpg ...]
"""

import json
import sys

import numpy as np
import onnxruntime
from PIL import Image, ImageOps

session = onnxruntime.InferenceSession(sys.argv[1], providers=["CPUExecutionProvider"])
metadata = session.get_modelmeta().custom_metadata_map
classes, threshold = json.loads(metadata["classes"]), float(metadata["threshold"])
(taken,) = session.get_inputs()
mode = "F" if taken.type == "tensor(float)" else "L" if taken.shape[3] == 1 else "RGB"

for path in sys.argv[2:]:
    # The file takes the image at its own size, and resizes or tiles it. F is for 16-bit grey.
    pixels = np.atleast_3d(ImageOps.exif_transpose(Image.open(path)).convert(mode))
    boxes, scores, labels = session.run(["boxes", "scores", "labels"], {"images": pixels[None]})
    for box, score, label in zip(boxes[0], scores[0], labels[0], strict=True):
        if score >= threshold:  # the box is left, top, right and bottom, in the image's pixels
            print(path, classes[label], f"{score:.4f}", *(f"{side:.1f}" for side in box), sep="\t")
