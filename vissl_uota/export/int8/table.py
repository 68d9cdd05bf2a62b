"""What `export --int8` prints of the file that it wrote."""

from vissl_uota import console
from vissl_uota.errors import how_many
from vissl_uota.export.int8.agreement import MEASURES
from vissl_uota.export.int8.checked import Report

_TITLES = {
    "top1": "accuracy",
    "balanced_top1": "balanced accuracy",
    "miou": "mIoU",
    "pixel_accuracy": "pixel accuracy",
    "ap50": "AP50",
    "ap": "AP",
}
_FASTER = 1.1  # below which a gain cannot be told from the noise in timing


def print_report(report: Report) -> None:
    """Print the figures that a file's metadata has under `int8`."""
    accuracy, size, latency = report["accuracy"] or {}, report["bytes"], report["latency_ms"]
    rows = [[MEASURES[key].title, "", f"{each:.1f}%"] for key, each in report["agreement"].items()]
    titled = [key for key in accuracy if key in _TITLES]
    rows += [[_TITLES[key], *(f"{each:.1f}%" for each in accuracy[key].values())] for key in titled]
    rows.append(["size", *(f"{each / 1e6:.2f} MB" for each in size.values())])
    rows.append(["latency", *(f"{each:g} ms" for each in latency.values())])
    console.table(["", "float", "int8"], rows)
    tested = f"Agreement is on {how_many(report['images']['check'], 'held-out image')}."
    if accuracy:
        tested += (
            f" On {how_many(accuracy['val_images'], 'labelled image')}, {_TITLES[titled[0]]} "
            f"changes by {accuracy['gain']:+.1f} ± {accuracy['gain_interval']:.1f} points."
        )
    console.say(tested)
    layers, speed = report["layers"], latency["float"] / latency["int8"]
    how = f"{layers['integer']} of its {layers['all']} layers compute in integers."
    if not layers["integer"]:
        how = "It stores its weights as integers, but computes in float."
    faster = f"{speed:.1f} times as fast" if speed >= _FASTER else "no faster"
    if speed <= 1 / _FASTER:
        faster = "slower"
    threads = how_many(report["latency_threads"], "thread")
    console.say(
        f"{how} It has {size['int8'] / size['float']:.0%} of the float file's size, and is "
        f"{faster} in onnxruntime on {threads} of this processor."
    )
