"""Stored task models, their ONNX files, and programs that run where some libraries are missing."""

import subprocess
import sys

import vissl_uota as uota
from tests.support import ROOT

OLD, STORED = (ROOT / f"tests/fixtures/format_{number}/shipped" for number in (1, 2))
SEGMENTER, DETECTOR = STORED / "patch_segmenter.safetensors", STORED / "shape_detector.safetensors"
_WITHOUT = """
import runpy, sys
sys.modules.update(dict.fromkeys(sys.argv.pop(1).split()))
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


def exported(made_once, model, **options):
    """The ONNX file of `model`, which is written once for all tests."""
    name = "_".join([model.stem, *options, "in_onnx"])

    def write(folder):
        uota.export(model, "onnx", folder / "model.onnx", **options)

    return made_once(name, write) / "model.onnx"


def run_without(libraries, script, *arguments, check=True):
    """Run a script in a new process, in which importing one of `libraries` fails."""
    command = [sys.executable, "-c", _WITHOUT, libraries, script, *arguments]
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert result.returncode == 0 or not check, result.stderr
    return result
