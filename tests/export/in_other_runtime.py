"""Run an ONNX file in one runtime: `python in_other_runtime.py RUNTIME FILE.onnx`.

It needs only NumPy and that runtime. Each `.npz` beside the file holds `images` and the expected
outputs. The outputs that are found go to a file of the same name in the working directory.
"""

import sys
from pathlib import Path

import numpy as np


def in_onnxruntime(file):
    import onnxruntime

    assert onnxruntime.__version__.startswith("1.17.")
    session = onnxruntime.InferenceSession(file)
    return lambda images, names: session.run(names, {"images": images})


def in_opencv(file):
    import cv2

    assert cv2.__version__.startswith("4.")
    net = cv2.dnn.readNetFromONNX(file)

    def run(images, names):
        net.setInput(images)
        return net.forward(names)

    return run


def in_openvino(file):
    import openvino

    model = openvino.Core().compile_model(file, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    return lambda images, names: list(map(model(images).__getitem__, names))


if __name__ == "__main__":
    runtime, file = sys.argv[1], Path(sys.argv[2])
    load = {"onnxruntime": in_onnxruntime, "opencv": in_opencv, "openvino": in_openvino}[runtime]
    run = load(str(file))
    for case in sorted(file.parent.glob("*.npz")):
        arrays = dict(np.load(case))
        images, names = arrays.pop("images"), list(arrays)
        np.savez(case.name, **dict(zip(names, run(images, names), strict=True)))
