"""Some classes of a labelled folder, such as an ImageNet-100, as a folder of links."""

from pathlib import Path

from vissl_uota.data.listing import read_lines
from vissl_uota.errors import UsageError, did_you_mean


def link_classes(data: Path, class_list: Path, output: Path) -> int:
    """Each line of `class_list` names a class folder, or begins with its name. Returns how many."""
    try:
        lines = read_lines(class_list)
    except (OSError, UnicodeError) as problem:
        raise UsageError(f"Cannot read the class list {class_list}: {problem}") from problem
    splits = [name for name in ("train", "val") if (data / name).is_dir()] or [""]
    if not lines or not data.is_dir():
        raise UsageError(f"{data} is no folder." if lines else f"{class_list} names no class.")
    if output.is_file() or (output.is_dir() and any(output.iterdir())):
        raise UsageError(f"{output} already holds something. Choose a new folder.")

    links = {}
    for split in splits:
        present = {folder.name for folder in (data / split).iterdir() if folder.is_dir()}
        for line in lines:
            name = line if line in present else line.split()[0]
            if name not in present:
                raise UsageError(
                    f"{data / split} has no class {name}.{did_you_mean(name, present)}"
                )
            links[output / split / name] = (data / split / name).absolute()
    for link, target in links.items():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(target)
    return len(links) // len(splits)
