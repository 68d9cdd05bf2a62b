"""detectron2's config, from a file and KEY VALUE options."""

from pathlib import Path

import yaml
from detectron2.config import CfgNode, get_cfg
from detectron2.evaluation.testing import flatten_results_dict

from vissl_uota.devices import best_device, core_count
from vissl_uota.errors import UsageError, as_usage_error, did_you_mean
from vissl_uota.locations import CONFIGS
from vissl_uota.process import loader_workers

_PATHS = ("MODEL.WEIGHTS", "OUTPUT_DIR")


def default_config() -> CfgNode:
    """Return detectron2's defaults, with the one key that `timm_backbone.py` adds."""
    cfg = get_cfg()
    cfg.MODEL.BACKBONE.ARCHITECTURE = ""
    return cfg


def load_config(name: str, opts: list[str]) -> CfgNode:
    """Load a config by file or shipped name, and apply `opts`: KEY, VALUE, KEY, VALUE, ..."""
    cfg, file = default_config(), find_config(name)
    if len(opts) % 2 or any(key.startswith("-") for key in opts[::2]):
        raise UsageError(f"Options are KEY VALUE pairs, after all flags. These are not: {opts}")
    known = [key.replace("/", ".") for key in flatten_results_dict(cfg)]
    for key in opts[::2]:
        if key not in known:
            raise UsageError(f"detectron2 has no setting {key}.{did_you_mean(key, known)}")
    cfg.MODEL.DEVICE = "cpu" if "MODEL.DEVICE" in opts else best_device().type
    failures = AssertionError, KeyError, OSError, ValueError, yaml.YAMLError
    with as_usage_error(f"Cannot use {file} with these options", *failures):
        cfg.merge_from_file(str(file))
        given = dict(zip(opts[::2], opts[1::2], strict=True))
        # detectron2 evaluates values as Python, which would make a folder named 2024 a number.
        paths = {k: str(Path(v).expanduser()) for k, v in given.items() if k in _PATHS and v}
        given.update({key: repr(path) for key, path in paths.items()})
        cfg.merge_from_list([text for pair in given.items() for text in pair])
    if cfg.MODEL.DEVICE == "cpu" and "DATALOADER.NUM_WORKERS" not in given:
        workers = loader_workers(core_count(), on_gpu=False)
        cfg.DATALOADER.NUM_WORKERS = min(cfg.DATALOADER.NUM_WORKERS, workers)
    if "SOLVER.MAX_ITER" in given:
        _shorten_schedule(cfg.SOLVER, given)
    if any(not 0 < step < cfg.SOLVER.MAX_ITER for step in cfg.SOLVER.STEPS):
        raise UsageError(f"SOLVER.STEPS {cfg.SOLVER.STEPS} must lie below SOLVER.MAX_ITER.")
    return cfg


def find_config(name: str) -> Path:
    """Return the file that `name` is, or the shipped config that it names."""
    shipped = {file.stem: file for file in (CONFIGS / "detectron2").glob("*_rcnn_*.yaml")}
    file = Path(name).expanduser()
    if file.is_file():
        return file
    if file.stem in shipped and file.parent in (Path(), Path("configs/detectron2")):
        return shipped[file.stem]
    raise UsageError(f"There is no config {name}. Shipped: {', '.join(sorted(shipped))}.")


def _shorten_schedule(solver: CfgNode, given: dict[str, str]) -> None:
    """Scale the rate's drops and the warm-up to MAX_ITER, unless the user has set them."""
    if "SOLVER.STEPS" not in given:
        solver.STEPS = tuple(sorted({solver.MAX_ITER * 6 // 9, solver.MAX_ITER * 8 // 9} - {0}))
    if "SOLVER.WARMUP_ITERS" not in given:
        solver.WARMUP_ITERS = min(solver.WARMUP_ITERS, solver.MAX_ITER // 10)
