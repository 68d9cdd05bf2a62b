"""lightly-train's distillation, through its documented API. Run by an environment of its own."""

import argparse
import os
from pathlib import Path

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    for name in ("data", "output", "method", "teachers", "precision"):
        parser.add_argument(name)
    for name in ("size", "epochs", "seed"):
        parser.add_argument(name, type=int)
    parser.add_argument("--rate", type=float, help="for AdamW, as in our recipes")
    parser.add_argument("--batch", type=int, default=64, help="with --rate")
    given = parser.parse_args()
    os.environ["LIGHTLY_TRAIN_EVENTS_DISABLED"] = "1"
    os.environ["LIGHTLY_TRAIN_MODEL_CACHE_DIR"] = given.teachers  # so that it downloads none

    import lightly_train
    import timm
    import torch

    student = timm.create_model("resnet18.a1_in1k", pretrained=True)
    teacher = {"teacher": "dinov2/vits14-noreg"}
    tuned = {}
    if given.rate:
        teacher["reference_batch_size"] = given.batch
        tuned = {"batch_size": given.batch, "optim": "adamw", "optim_args": {"lr": given.rate}}
    lightly_train.pretrain(
        out=given.output,
        data=given.data,
        model=student,
        method=given.method,
        method_args=teacher,
        transform_args={"image_size": (given.size, given.size)},
        epochs=given.epochs,
        seed=given.seed,
        precision=given.precision,
        accelerator="cpu",  # with "auto", Lightning turns bfloat16 off on a CPU
        **tuned,
    )
    torch.save(student.state_dict(), Path(given.output, "student.pth"))
