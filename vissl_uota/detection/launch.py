"""`vissl-uota detect`: checks everything, then trains or evaluates by detectron2's launcher."""

import json
from pathlib import Path
from typing import NamedTuple

import torch
from detectron2.config import CfgNode
from detectron2.engine import launch
from detectron2.evaluation.testing import flatten_results_dict
from detectron2.utils import comm
from detectron2.utils.env import seed_all_rng
from detectron2.utils.logger import setup_logger

from vissl_uota import console
from vissl_uota.data.reading import Reading
from vissl_uota.detection.config import find_config, load_config
from vissl_uota.detection.datasets import OwnDataset, check_builtin_data, use_own_data
from vissl_uota.detection.folder import LAST, OutputFolder
from vissl_uota.detection.trainer import Trainer
from vissl_uota.detection.weights import choose_weights, load_weights
from vissl_uota.devices import gpu_fault, no_gpu_cause
from vissl_uota.errors import UotaError, UsageError

_TASKS = {"bbox": "box", "segm": "mask", "keypoints": "keypoint"}


class Request(NamedTuple):
    """The command's flags."""

    config_file: str
    opts: list[str]
    resume: bool
    eval_only: bool
    num_gpus: int
    num_machines: int
    machine_rank: int
    dist_url: str
    train_images: Path | None
    train_json: Path | None
    val_images: Path | None
    val_json: Path | None


def detect(options: Request) -> None:
    cfg = load_config(options.config_file, options.opts)
    processes = _processes(cfg, options)
    given, training = options.opts[::2], not options.eval_only
    train, val = _own_datasets(options)
    if own := [dataset for dataset in (train, val) if dataset]:
        use_own_data(cfg, train, val, given)
    else:
        check_builtin_data([*(cfg.DATASETS.TRAIN if training else ()), *cfg.DATASETS.TEST])
    images = train.files if train else None
    reading = choose_weights(cfg, options.resume, options.eval_only, given, images)

    path = Path(cfg.OUTPUT_DIR)
    inputs = [find_config(options.config_file), options.train_json, options.val_json]
    folder = OutputFolder(path, [each for each in inputs if each], training)
    if training:
        if train and (path / LAST).is_file():
            train.refuse_other_run(path)
        folder.keep_settings(cfg, reading)
    for dataset in own:
        if training or dataset is val:
            folder.write(dataset.file_name, json.dumps(dataset.annotations))
    machines = options.num_machines, options.machine_rank, options.dist_url
    launch(_run, processes, *machines, args=(cfg, own, reading, options.resume, options.eval_only))


def _processes(cfg: CfgNode, options: Request) -> int:
    gpus = 0 if cfg.MODEL.DEVICE == "cpu" else torch.cuda.device_count()
    processes = max(1, options.num_gpus)
    if cfg.MODEL.DEVICE != "cpu" and not gpus:
        raise UsageError(
            f"MODEL.DEVICE is {cfg.MODEL.DEVICE}, and PyTorch finds no GPU here.{no_gpu_cause()}"
        )
    if gpus and (fault := gpu_fault(min(gpus, processes))):
        raise UsageError(fault)
    if processes > max(1, gpus) or (options.num_machines > 1 and not gpus):
        raise UsageError(
            f"--num-gpus is {options.num_gpus} on {options.num_machines} machine(s), and this run "
            f"has {gpus} GPU(s) here. Without a GPU it runs in one process on the CPU."
        )
    if options.num_machines > 1 and options.dist_url == "auto":
        raise UsageError("Several machines need --dist-url tcp://HOST:PORT of machine 0.")
    ranks = processes * options.num_machines
    if not cfg.SOLVER.REFERENCE_WORLD_SIZE and cfg.SOLVER.IMS_PER_BATCH % ranks:
        raise UsageError(
            f"{ranks} GPUs cannot share SOLVER.IMS_PER_BATCH {cfg.SOLVER.IMS_PER_BATCH}."
        )
    return processes


def _own_datasets(options: Request) -> tuple[OwnDataset | None, OwnDataset | None]:
    """Those to train and to score on. No image is in both."""
    train, val = (_own_dataset(options, split) for split in ("train", "val"))
    if val and not train and not options.eval_only:
        raise UsageError("Training needs --train-images and --train-json too.")
    if train and not (val := val and val.unseen_in(train)):
        lack = "A score needs --val-images and --val-json with other images than those of training"
        if options.eval_only:
            raise UsageError(f"{lack}.")
        console.note(f"{lack}, so this detector gets none.")
    return train, val


def _own_dataset(options: Request, split: str) -> OwnDataset | None:
    images, file = getattr(options, f"{split}_images"), getattr(options, f"{split}_json")
    if (images is None) != (file is None):
        raise UsageError(f"--{split}-images and --{split}-json go together.")
    return OwnDataset.read(split, images, file) if file else None


def _run(
    cfg: CfgNode, own: list[OwnDataset], reading: Reading, resume: bool, eval_only: bool
) -> None:
    folder, weights = Path(cfg.OUTPUT_DIR), Path(cfg.MODEL.WEIGHTS)
    for name in ("detectron2", "fvcore"):
        setup_logger(str(folder / "log.txt"), comm.get_rank(), name=name).propagate = False
    seed_all_rng(None if cfg.SEED < 0 else cfg.SEED + comm.get_rank())
    Trainer.reading = reading
    for dataset in own:
        dataset.register(folder)

    if eval_only:
        detector = Trainer.build_model(cfg)
        load_weights(detector, weights)
        results = Trainer.test(cfg, detector)
    else:
        trainer = Trainer(cfg)
        if resume and trainer.checkpointer.has_checkpoint():
            trainer.resume_or_load(resume=True)
        else:
            load_weights(trainer.checkpointer.model, weights)
        try:
            trainer.train()
        except FloatingPointError as problem:
            raise UotaError(f"{problem}\nLower SOLVER.BASE_LR.") from problem
        results = getattr(trainer, "_last_eval_results", None)
        if results is None:  # resumed at its end
            results = Trainer.test(cfg, trainer.model)
    if comm.is_main_process():
        _report(results, cfg.DATASETS.TEST, folder)


def _report(results: dict[str, dict], datasets: tuple[str, ...], folder: Path) -> None:
    with (folder / "metrics.json").open("a") as file:
        print(json.dumps(flatten_results_dict(results)), file=file)
    for dataset in datasets:
        tasks = results[dataset] if len(datasets) > 1 else results
        rows = [
            [title, *(f"{tasks[task][metric]:.1f}" for metric in ("AP", "AP50", "AP75"))]
            for task, title in _TASKS.items()
            if task in tasks
        ]
        console.table([dataset, "AP", "AP50", "AP75"], rows)
    if datasets and not results:
        console.warn("The detector found no objects, so there is no AP.")
    console.say(f"Checkpoints, metrics.json and log.txt are in {folder}")
