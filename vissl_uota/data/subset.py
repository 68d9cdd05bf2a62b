"""Some classes of a labelled folder, such as an ImageNet-100, as a folder of links."""

from pathlib import Path

from vissl_uota.data.sources.conventions import splits_among
from vissl_uota.data.sources.folders import subfolders
from vissl_uota.errors import UsageError, as_usage_error, did_you_mean


def link_classes(data: Path, class_list: Path, output: Path) -> int:
    """Link some class folders of `data` into `output`, and return the number of classes.

    Each line of `class_list` names a class folder, or begins with its name.
    """
    with as_usage_error(f"Cannot read the class list {class_list}", OSError, UnicodeError):
        text = class_list.read_text(encoding="utf-8-sig")
    lines = list(filter(None, map(str.strip, text.splitlines())))
    if not lines or not data.is_dir():
        raise UsageError(f"{data} is no folder." if lines else f"{class_list} names no class.")
    if output.is_file() or (output.is_dir() and any(output.iterdir())):
        raise UsageError(f"{output} already holds something. Choose a new folder.")

    named = splits_among(subfolders(data), data)
    alone = [name for name in ("train", "val") if (data / name).is_dir()]
    # ImageNet's test/ has no classes.
    splits = [name for name in named.values() if subfolders(data / name)] or alone or [""]
    links = {}
    for split in splits:
        present = {folder.name for folder in (data / split).iterdir() if folder.is_dir()}
        for line in lines:
            name = line if line in present else line.split()[0]
            if name in present:
                links[output / split / name] = (data / split / name).absolute()
            elif split == splits[0]:
                hint = did_you_mean(name, present)
                raise UsageError(f"{data / split} has no class {name}.{hint}")
    for link, target in links.items():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(target)
    return len({link.name for link in links})
