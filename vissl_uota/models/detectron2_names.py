"""A ResNet's tensor names in torchvision and in detectron2."""

import re


def to_detectron2(key: str) -> str:
    """Turn torchvision's name of a ResNet's tensor into detectron2's."""
    key = re.sub(r"^layer(\d)", lambda stage: f"res{int(stage[1]) + 1}", key)
    key = re.sub(r"\bbn(\d)", r"conv\1.norm", key)
    key = key.replace("downsample.0", "shortcut").replace("downsample.1", "shortcut.norm")
    return key if key.startswith("res") else f"stem.{key}"


def from_detectron2(key: str) -> str:
    """Turn detectron2's name of a ResNet's tensor into torchvision's."""
    key = re.sub(r"^res(\d)", lambda stage: f"layer{int(stage[1]) - 1}", key.removeprefix("stem."))
    key = re.sub(r"conv(\d)\.norm", r"bn\1", key)
    return key.replace("shortcut.norm", "downsample.1").replace("shortcut", "downsample.0")
