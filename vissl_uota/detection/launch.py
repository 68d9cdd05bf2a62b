"""`vissl-uota detect`: checks everything, then trains or evaluates by detectron2's launcher."""

import json
from argparse import Namespace
from pathlib import Path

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
from vissl_uota.detection.output_folder import LAST, OutputFolder
from vissl_uota.detection.starting_weights import StartingWeights, choose_weights
from vissl_uota.detection.trainer import Trainer
from vissl_uota.devices import gpu_fault, no_gpu_cause
from vissl_uota.errors import UotaError, UsageError

_TASKS = {"bbox": "box", "segm": "mask", "keypoints": "keypoint"}


def detect(options: Namespace) -> None:
    """Check the config, the data and the weights, then train or evaluate a detector.

    `options` holds the flags of `vissl-uota detect`, and its KEY VALUE pairs as the list `opts`.
    """
    cfg = load_config(options.config_file, options.opts)
    processes = _processes(cfg, options)
    given, training = options.opts[::2], not options.eval_only
    train, val = _custom_datasets(options)
    if own := [dataset for dataset in (train, val) if dataset]:
        use_custom_data(cfg, train, val, given)
    else:
        check_builtin_data([*(cfg.DATASETS.TRAIN if training else ()), *cfg.DATASETS.TEST])
    images = train.files if train else None
    weights = choose_weights(cfg, options.resume, options.eval_only, given, images)

    path = Path(cfg.OUTPUT_DIR)
    inputs = [find_config(options.config_file), options.train_json, options.val_json]
    folder = OutputFolder(path, [each for each in inputs if each], training)
    if training:
        if train and (path / LAST).is_file():
            train.refuse_other_run(path)
        folder.save_config(cfg, weights.preprocessing)
    for dataset in own:
        if training or dataset is val:
            folder.write(dataset.file_name, dataset.as_json())
    machines = options.num_machines, options.machine_rank, options.dist_url
    launch(_run, processes, *machines, args=(cfg, own, weights, options))


def _processes(cfg: CfgNode, options: Namespace) -> int:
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


def _custom_datasets(options: Namespace) -> tuple[CustomDataset | None, CustomDataset | None]:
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


def _custom_dataset(split: str, images: Path | None, file: Path | None) -> CustomDataset | None:
    if (images is None) != (file is None):
        raise UsageError(f"--{split}-images and --{split}-json go together.")
    return CustomDataset.read(split, images, file) if images and file else None


def _run(
    cfg: CfgNode, own: list[CustomDataset], weights: StartingWeights, options: Namespace
) -> None:
    folder = Path(cfg.OUTPUT_DIR)
    for name in ("detectron2", "fvcore"):
        setup_logger(str(folder / "log.txt"), comm.get_rank(), name=name).propagate = False
    seed_all_rng(None if cfg.SEED < 0 else cfg.SEED + comm.get_rank())
    Trainer.preprocessing = weights.preprocessing
    for dataset in own:
        dataset.register(folder)

    if options.eval_only:
        detector = Trainer.build_model(cfg)
        weights.load_into(detector)
        results = Trainer.test(cfg, detector)
    else:
        trainer = Trainer(cfg)
        if options.resume and trainer.checkpointer.has_checkpoint():
            trainer.resume_or_load(resume=True)
        else:
            weights.load_into(trainer.checkpointer.model)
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
        metrics = "AP", "AP50", "AP75"
        scored = {title: tasks[task] for task, title in _TASKS.items() if task in tasks}
        rows = [[title, *(f"{ap[name]:.1f}" for name in metrics)] for title, ap in scored.items()]
        console.table([dataset, *metrics], rows)
    if datasets and not results:
        console.warn("The detector found no objects, so there is no AP.")
    console.say(f"Checkpoints, metrics.json and log.txt are in {folder}")
