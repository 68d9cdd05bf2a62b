"""`detect --config-file`: checks everything, then trains or evaluates by detectron2's launcher."""

import json
import logging
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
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
from vissl_uota.detection.coco_datasets import CustomDataset, check_builtin_data, use_custom_data
from vissl_uota.detection.config import find_config, load_config
from vissl_uota.detection.labels import Labels
from vissl_uota.detection.output_folder import OutputFolder
from vissl_uota.detection.recognition import LAST
from vissl_uota.detection.starting_weights import StartingWeights, choose_weights
from vissl_uota.detection.trainer import Trainer
from vissl_uota.devices import gpu_fault, no_gpu_cause
from vissl_uota.errors import UotaError, UsageError
from vissl_uota.process import patched

_TASKS = {"bbox": "box", "segm": "mask", "keypoints": "keypoint"}
_LOG_LINE = logging.Formatter("[%(asctime)s] %(name)s %(levelname)s: %(message)s", "%m/%d %H:%M:%S")


class Request(NamedTuple):
    """The flags of `detect --config-file`, and its KEY VALUE pairs as the list `opts`."""

    config_file: str
    opts: list[str]
    train_images: Path | None
    train_json: Path | None
    val_images: Path | None
    val_json: Path | None
    resume: bool
    eval_only: bool
    num_gpus: int
    num_machines: int
    machine_rank: int
    dist_url: str


def detect(options: Request) -> dict[str, float]:
    """Check the config, the data and the weights, train or evaluate, and return the figures."""
    cfg = load_config(options.config_file, options.opts)
    processes = _processes(cfg, options)
    given, training = options.opts[::2], not options.eval_only
    train, val = _custom_datasets(options)
    if not (first := train or val):
        check_builtin_data([*(cfg.DATASETS.TRAIN if training else ()), *cfg.DATASETS.TEST])
    images = first.files if first else None
    weights = choose_weights(cfg, options.resume, options.eval_only, given, images)
    train, val = _in_one_order(train, val, weights.labels)
    if own := [dataset for dataset in (train, val) if dataset]:
        use_custom_data(cfg, train, val, given)
    weights.check_fit(cfg)

    path = Path(cfg.OUTPUT_DIR)
    inputs = [find_config(options.config_file), options.train_json, options.val_json]
    folder = OutputFolder(path, [each for each in inputs if each], training)
    if training:
        if train and (path / LAST).is_file():
            train.refuse_other_run(path)
        labels = train.labels if train else Labels.in_catalog(next(iter(cfg.DATASETS.TRAIN), ""))
        folder.save_config(cfg, weights.preprocessing, labels)
    for dataset in own:
        if training or dataset is val:
            folder.write(dataset.file_name, dataset.as_json())
    machines = options.num_machines, options.machine_rank, options.dist_url
    launch(_run, processes, *machines, args=(cfg, own, weights, options))
    if options.machine_rank:
        return {}
    return json.loads((path / "metrics.json").read_text().splitlines()[-1])


def _processes(cfg: CfgNode, options: Request) -> int:
    device, processes = cfg.MODEL.DEVICE, max(1, options.num_gpus)
    gpus = 0 if device == "cpu" else torch.cuda.device_count()
    if device != "cpu" and not gpus:
        raise UsageError(f"MODEL.DEVICE is {device}, and PyTorch finds no GPU.{no_gpu_cause()}")
    if gpus and (fault := gpu_fault(min(gpus, processes))):
        raise UsageError(fault)
    if processes > max(1, gpus) or (options.num_machines > 1 and not gpus):
        raise UsageError(
            f"--num-gpus is {options.num_gpus} on {options.num_machines} machine(s), and this run "
            f"has {gpus} GPU(s) here. Without a GPU it runs in one process on the CPU."
        )
    if options.num_machines > 1 and options.dist_url == "auto":
        raise UsageError("Several machines need --dist-url tcp://HOST:PORT of machine 0.")
    ranks, batch = processes * options.num_machines, cfg.SOLVER.IMS_PER_BATCH
    if not cfg.SOLVER.REFERENCE_WORLD_SIZE and batch % ranks:
        raise UsageError(f"{ranks} GPUs cannot share SOLVER.IMS_PER_BATCH {batch}.")
    return processes


def _custom_datasets(options: Request) -> tuple[CustomDataset | None, CustomDataset | None]:
    """Return the training and the validation set. No image is in both."""
    train = _custom_dataset("train", options.train_images, options.train_json)
    val = _custom_dataset("val", options.val_images, options.val_json)
    if val and not train and not options.eval_only:
        raise UsageError("Training needs --train-images and --train-json too.")
    if train and not (val := val and val.unseen_in(train)):
        lack = "A score needs --val-images and --val-json with other images than those of training"
        if options.eval_only:
            raise UsageError(f"{lack}.")
        console.note(f"{lack}, so this detector gets none.")
    return train, val


def _in_one_order(
    train: CustomDataset | None, val: CustomDataset | None, known: Labels | None
) -> tuple[CustomDataset | None, CustomDataset | None]:
    """Match the sets' classes by name to each other's, and to those of a detector that goes on."""
    if not (first := train or val):
        return None, None
    if known and [each.name for each in known.classes] != [each.name for each in first.classes]:
        first = first.numbered_as(known.classes)
    return (first, val and val.numbered_as(first.classes)) if train else (None, first)


def _custom_dataset(split: str, images: Path | None, file: Path | None) -> CustomDataset | None:
    if (images is None) != (file is None):
        raise UsageError(f"--{split}-images and --{split}-json go together.")
    return CustomDataset.read(split, images, file) if images and file else None


def _run(
    cfg: CfgNode, own: list[CustomDataset], weights: StartingWeights, options: Request
) -> None:
    folder = Path(cfg.OUTPUT_DIR)
    with ExitStack() as undo:
        undo.enter_context(_logging_to(folder))
        undo.enter_context(patched(Trainer, "preprocessing", weights.preprocessing))
        for dataset in own:
            undo.enter_context(dataset.registered(folder))
        seed_all_rng(None if cfg.SEED < 0 else cfg.SEED + comm.get_rank())
        if options.eval_only:
            weights.load_into(detector := Trainer.build_model(cfg))
            results = Trainer.test(cfg, detector)
        else:
            results = _train(cfg, weights, options.resume)
    if comm.is_main_process():
        _report(results, cfg.DATASETS.TEST, folder)


def _train(cfg: CfgNode, weights: StartingWeights, resume: bool) -> dict[str, dict]:
    trainer = Trainer(cfg)
    if resume and trainer.checkpointer.has_checkpoint():
        trainer.resume_or_load(resume=True)
    else:
        weights.load_into(trainer.checkpointer.model)
    try:
        trainer.train()
    except FloatingPointError as problem:
        raise UotaError(f"{problem}\nLower SOLVER.BASE_LR.") from problem
    except SystemExit as problem:  # detectron2's way to fail this one check
        raise UotaError("The figures differ from TEST.EXPECTED_RESULTS.") from problem
    results = getattr(
        trainer, "_last_eval_results", None
    )  # there are none if it resumed at its end
    return Trainer.test(cfg, trainer.model) if results is None else results


@contextmanager
def _logging_to(folder: Path) -> Iterator[None]:
    """Inside, detectron2 logs to the console and to log.txt. Its own set-up would be for good."""
    rank = comm.get_rank()
    with ExitStack() as undo:
        file = logging.FileHandler(folder / f"log.txt{f'.rank{rank}' if rank else ''}")
        undo.enter_context(closing(file)).setFormatter(_LOG_LINE)
        for logger in map(logging.getLogger, ("detectron2", "fvcore")):
            undo.callback(logger.setLevel, logger.level)
            undo.enter_context(patched(logger, "handlers", [file]))
            undo.enter_context(patched(logger, "propagate", False))
            setup_logger.__wrapped__(distributed_rank=rank, name=logger.name)
        yield


def _report(results: dict[str, dict], datasets: tuple[str, ...], folder: Path) -> None:
    with (folder / "metrics.json").open("a") as file:
        print(json.dumps(flatten_results_dict(results)), file=file)
    for dataset in datasets:
        tasks = results[dataset] if len(datasets) > 1 else results
        metrics = "AP", "AP50", "AP75"
        scored = {title: tasks[task] for task, title in _TASKS.items() if task in tasks}
        rows = [[title, *(f"{ap[name]:.1f}" for name in metrics)] for title, ap in scored.items()]
        console.table([dataset, *metrics], rows)
    if datasets and not results:
        console.warn("The detector found no objects, so there is no AP.")
    console.say(f"Checkpoints, metrics.json and log.txt are in {folder}")
