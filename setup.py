"""Adds VISSL 0.1.6 and the recipes to the build.

VISSL cannot be an ordinary requirement: its pins do not install on a current Python, and its wheel
puts top-level `tools`, `tests` and `configs` packages into site-packages.
"""

import hashlib
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

VISSL = "vissl==0.1.6"
VISSL_SHA256 = "b02e17c2884bbe673c741fa189529885ee5c60c3c20b653fb1af666b68ce2048"
ROOT = Path(__file__).resolve().parent
UPSTREAM = ROOT / "vissl_uota" / "_upstream"


def fetch_vissl() -> None:
    """Unpack VISSL's code, recipes and licences from the user's package index, once."""
    stamp = UPSTREAM / "SHA256"
    if stamp.exists() and stamp.read_text() == VISSL_SHA256:
        return
    with tempfile.TemporaryDirectory() as folder:
        download = ["pip", "download", "--no-deps", "--only-binary=:all:", "-d", folder, VISSL]
        subprocess.run([sys.executable, "-m", *download], check=True)
        (wheel,) = Path(folder).glob("*.whl")
        digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
        if digest != VISSL_SHA256:
            sys.exit(f"{wheel.name} has sha256 {digest}; the official wheel has {VISSL_SHA256}.")
        shutil.rmtree(UPSTREAM, ignore_errors=True)
        with zipfile.ZipFile(wheel) as archive:
            wanted = [
                name for name in archive.namelist() if name.startswith(("vissl/", "configs/"))
            ]
            archive.extractall(UPSTREAM, wanted)
            for name in ("LICENSE", "NOTICE"):
                (UPSTREAM / name).write_bytes(archive.read(f"vissl-0.1.6.dist-info/{name}"))
    stamp.write_text(VISSL_SHA256)


class BuildWithVissl(build_py):
    def run(self) -> None:
        fetch_vissl()
        super().run()
        if self.editable_mode:
            return
        package = Path(self.build_lib) / "vissl_uota"
        private = shutil.ignore_patterns("__pycache__", "dataset_catalog.json")
        for source in (UPSTREAM, ROOT / "configs"):
            shutil.rmtree(package / source.name, ignore_errors=True)
            shutil.copytree(source, package / source.name, ignore=private)


setup(cmdclass={"build_py": BuildWithVissl})
