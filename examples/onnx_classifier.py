"""Classify images with an exported classifier. It needs only onnxruntime, NumPy and Pillow.

python onnx_classifier.py sorter.onnx photo.jpg [more.jpg ...]
"""

import json
import sys

import numpy as np
import onnxruntime
from PIL import Image, ImageOps

session = onnxruntime.InferenceSession(sys.argv[1], providers=["CPUExecutionProvider"])
metadata = session.get_modelmeta().custom_metadata_map
tiled, cropped = json.loads(metadata["reading"])["tile"], metadata.get("view") != "whole"
if tiled or cropped or "batch" in metadata:
    sys.exit("This classifier takes tiles, crops or unresized images. See docs/onnx.md.")
classes = json.loads(metadata["classes"])
resampling = Image.Resampling[metadata["interpolation"].upper()]
(taken,) = session.get_inputs()
_, height, width, channels = taken.shape
mode = "F" if taken.type == "tensor(float)" else "L" if channels == 1 else "RGB"  # F: 16-bit grey

for path in sys.argv[2:]:
    image = ImageOps.exif_transpose(Image.open(path)).convert(mode)
    pixels = np.atleast_3d(image.resize((width, height), resampling))
    (scores,) = session.run(["scores"], {"images": pixels[None]})
    print(path, classes[scores.argmax()], f"{scores.max():.4f}", sep="\t")
