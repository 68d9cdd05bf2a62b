"""Run a part of the sweeps of docs/results/figure_2.md, and copy their rows into the docs.

Rows that the docs already have are not run again, so the parts may run on different machines.
"""

import argparse
from pathlib import Path
from typing import Any

import vissl_uota as uota

RESULTS = Path(__file__).parents[2] / "docs/results/figure_2"
KEPT = ("sweep.yaml", "*=*/results.csv", "*=*/results.yaml")
CROPS = [0.01, 0.16, 0.5]
# The authors' tau is 350 for 128 dimensions. The heads have 64, and the teacher has 384.
AUTHORS = {"COVARIANCE": "global", "SHRINKAGE": 0.0, "TAU": 175.0, "COVARIANCE_MOMENTUM": 0.0}
HALF_SHRUNK = {"COVARIANCE": "global", "SHRINKAGE": 0.5, "TAU": 64.0, "COVARIANCE_MOMENTUM": 0.9}
SWEEPS: dict[str, dict[str, Any]] = {
    "moco": {
        "recipe": "moco_uota_small",
        "sweep": ("min_crop", CROPS),
        "overrides": [],
        "arms": {"paper": AUTHORS, "shrunk": HALF_SHRUNK},
    },
    "distillation": {
        "recipe": "distil_uota_small",
        "sweep": ("min_crop", CROPS),
        "overrides": [
            "epochs=10",
            "config.TEACHER.SIZE=112",
            "config.DATA.TRAIN.TRANSFORMS.0.num_crops=[2,0]",
        ],
        "arms": {
            # One batch has fewer views than the teacher has dimensions.
            "paper": AUTHORS | {"TAU": 1050.0, "COVARIANCE_MOMENTUM": 0.9},
            "shrunk": {"COVARIANCE": "identity", "TAU": 350.0, "COVARIANCE_MOMENTUM": 0.0},
        },
    },
    "multi_crop": {
        "recipe": "moco_multicrop_uota_small",
        "sweep": ("views", [12, 6, 3]),
        "overrides": [],
        "arms": {"paper": AUTHORS, "shrunk": HALF_SHRUNK},
    },
}
ALWAYS = ["config.UOTA.LR_FACTOR=1", "config.HOOKS.KNN.EVERY_EPOCHS=0", "config.CHECKPOINT.KEEP=1"]


def copy_rows(source: Path, target: Path, *places: Path) -> None:
    """Copy what a sweep needs to go on, with paths made relative to the local `places`."""
    for file in (file for pattern in KEPT for file in source.glob(pattern)):
        copy, text = target / file.relative_to(source), file.read_text()
        for place in places:
            text = text.replace(f"{place.absolute()}/", "")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=SWEEPS)
    parser.add_argument("data", type=Path, help="Imagenette at 96 pixels")
    parser.add_argument("work", type=Path, help="for the runs")
    parser.add_argument("--seeds", type=int, nargs="+", required=True)
    parser.add_argument("--hardest", action="store_true", help="only the least crop or most views")
    parser.add_argument("--jobs", type=int, default=2)
    given = parser.parse_args()
    design, folder = SWEEPS[given.name], given.work / given.name
    key, values = design["sweep"]
    if not folder.exists():
        copy_rows(RESULTS / given.name, folder)
    try:
        uota.study(
            f"pretrain/{design['recipe']}",
            data=given.data,
            output=folder,
            overrides=[*design["overrides"], *ALWAYS],
            sweep={key: values[:1] if given.hardest else values},
            seeds=given.seeds,
            arms=["baseline", "uota_robust"],
            own_arms={
                arm: {f"UOTA.{name}": value for name, value in settings.items()}
                for arm, settings in design["arms"].items()
            },
            jobs=given.jobs,
        )
    finally:
        copy_rows(folder, RESULTS / given.name, given.work, given.data.parent)


if __name__ == "__main__":
    main()
