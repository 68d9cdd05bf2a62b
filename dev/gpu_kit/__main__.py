"""The command line of `dev/gpu_check`."""

import argparse
import signal
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from gpu_kit import parts, unpack
from gpu_kit.layout import DATA, KIT, ROOT
from gpu_kit.processes import Commands, Failed, last_json
from gpu_kit.results import Results
from gpu_kit.runner import fingerprint, run_part
from gpu_kit.setting import Setting
from vissl_uota.errors import UotaError, UsageError


def _existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).absolute()


def _pack(arguments: list[str]) -> int:
    from gpu_kit.pack import pack

    parser = argparse.ArgumentParser(prog="dev/gpu_check pack", description=f"Makes {KIT.name}/.")
    parser.add_argument("archive", type=_existing, help="a tar archive with train/ and val/")
    pack(parser.parse_args(arguments).archive)
    return 0


def _options(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="dev/gpu_check",
        description="Checks and measures the project on a GPU, into RESULTS_FOLDER/results.json.",
        epilog="For a machine without a network, first run: dev/gpu_check pack ARCHIVE",
    )
    add = parser.add_argument
    add("folder", nargs="?", type=Path, metavar="RESULTS_FOLDER", help="default: runs/gpu_check")
    add("--parts", nargs="+", choices=parts.NAMES, default=parts.NAMES, help="default: all")
    add("--checks", nargs="+", metavar="NAME", help="only these checks of those parts")
    add("--data", type=_existing, metavar="DIR", help="photographs for the step benchmark")
    add("--labelled", type=_existing, metavar="DIR", help="in place of the kit's images")
    add("--again", action="store_true", help="also repeat the checks that have passed")
    add("--rehearse", action="store_true", help="tiny runs, which need no GPU and measure nothing")
    return parser.parse_args(arguments)


def _machine(scratch: Path) -> dict[str, Any]:
    commands = Commands(scratch / "machine.txt", time.monotonic() + 180)
    try:
        return last_json(commands.python("-m", "gpu_kit.machine"))
    except Failed:
        raise UotaError(f"PyTorch does not work in {sys.executable}:\n{commands.tail()}") from None


def _check(arguments: list[str]) -> int:
    options = _options(arguments)
    if KIT.is_dir():
        unpack.install(KIT)
    labelled = options.labelled or (KIT / DATA if KIT.is_dir() else None)
    folder = options.folder or ROOT / "runs" / (
        "gpu_rehearsal" if options.rehearse else "gpu_check"
    )
    with tempfile.TemporaryDirectory() as scratch:
        machine = _machine(Path(scratch))
        if not machine["gpus"] and not options.rehearse:
            raise UsageError("PyTorch finds no GPU here. --rehearse tries every part on the CPU.")
        results = Results(folder / "results.json", machine, options.rehearse)
        known = parts.parts(
            Setting(machine, options.rehearse, options.data, labelled, Path(scratch))
        )
        inputs = fingerprint(options.data, options.labelled)
        chosen = parts.narrowed({name: known[name] for name in options.parts}, options.checks)
        well = [run_part(n, part, results, inputs, options.again) for n, part in chosen.items()]
    print(f"{'Nothing' if all(well) else 'Something'} failed. The results are in {results.file}")
    return 0 if all(well) else 1


def main(arguments: list[str]) -> int:
    for number in (signal.SIGTERM, signal.SIGHUP):  # unwind, so that the running check is ended
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        return _pack(arguments[1:]) if arguments[:1] == ["pack"] else _check(arguments)
    except UotaError as problem:
        print(f"Error: {problem}", file=sys.stderr)
        return problem.exit_code
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
