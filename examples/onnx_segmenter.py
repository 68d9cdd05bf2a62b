"""Write an image's mask with an exported segmenter. It needs only onnxruntime, NumPy and Pillow.

python onnx_segmenter.py roads.onnx frame.jpg mask.png
"""

import json
import sys

import numpy as np
import onnxruntime
from PIL import Image, ImageOps

model, photo, output = sys.argv[1:]
session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
metadata = session.get_modelmeta().custom_metadata_map
(taken,) = session.get_inputs()
mode = "F" if taken.type == "tensor(float)" else "L" if taken.shape[3] == 1 else "RGB"

# The file takes the image at its own size, and resizes or tiles it. F is for 16-bit grey.
pixels = np.atleast_3d(ImageOps.exif_transpose(Image.open(photo)).convert(mode))
(masks,) = session.run(["masks"], {"images": pixels[None]})

mask = Image.fromarray(masks[0])  # each pixel's class number
mask.putpalette([level for colour in json.loads(metadata["colours"]) for level in colour])
mask.save(output)
for number, name in enumerate(json.loads(metadata["classes"])):
    print(name, f"{(masks == number).mean():.1%}", sep="\t")
