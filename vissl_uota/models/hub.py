"""A Hugging Face name, as a folder on this machine. Only settings and weights are fetched."""

import json
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import huggingface_hub as hub
from huggingface_hub import errors

from vissl_uota.errors import UsageError

_NAME = re.compile(r"(hf[-_]hub:)?(?P<repository>\w[\w.-]*/\w[\w.-]*)(@(?P<revision>[\w./-]+))?")
FILE_SUFFIXES = (".torch", ".pth", ".pt", ".tar", ".ckpt", ".pkl", ".safetensors", ".bin", ".onnx")
CONFIG = "config.json"
_PROCESSOR_FILES = ("preprocessor_config.json", "processor_config.json")
# In the order of preference. Either may be in shards, which its index then names.
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_WAITS = (0.5, 1, 2, 4, 8)


def is_hub_name(name: str) -> bool:
    """Say whether this is `OWNER/NAME` or `OWNER/NAME@REVISION`, and no path here."""
    return bool(_NAME.fullmatch(name)) and not (name.endswith(FILE_SUFFIXES) or Path(name).exists())


def download(name: str) -> Path:
    """Return the model's folder in Hugging Face's cache, which also serves without a network."""
    parts = _NAME.fullmatch(name)
    assert parts is not None
    repository, revision = parts["repository"], parts["revision"]
    cached = _cached(repository, revision)
    # transformers' AutoModel leaves the weights in the cache without the image processor.
    needs_processor = cached and b'"model_type"' in (cached / CONFIG).read_bytes()
    serves = cached and (has_processor(cached) or not needs_processor)
    try:
        folder = _fetch(repository, revision, waits=() if serves else _WAITS)
    except Exception as problem:  # the hub's own errors, and those of its HTTP library
        if cached:
            return cached
        raise UsageError(f"There is no file or folder {name}, and {_cause(problem)}") from problem
    if not folder:
        raise UsageError(f"{name} on huggingface.co has no weights for timm or transformers.")
    return folder


def has_processor(folder: Path) -> bool:
    """Say whether the folder has a saved image processor of transformers."""
    return any((folder / file).exists() for file in _PROCESSOR_FILES)


def _fetch(repository: str, revision: str | None, waits: Sequence[float]) -> Path | None:
    """Asks for each file by name, since not every mirror can list a repository."""
    folder = _file(repository, CONFIG, revision, waits).parent

    def fetched(file: str) -> bool:
        try:
            return bool(_file(repository, file, folder.name, waits))
        except errors.HfHubHTTPError as problem:
            if _status(problem) == 404:
                return False
            raise

    for file in _PROCESSOR_FILES:
        fetched(file)
    for weights in _WEIGHTS:
        if fetched(weights):
            return folder
        if fetched(index := f"{weights}.index.json"):
            for shard in _shards(folder / index):
                _file(repository, shard, folder.name, waits)
            return folder
    return None


def _file(repository: str, file: str, revision: str | None, waits: Sequence[float]) -> Path:
    """After a failure that may pass, it is asked for again after each of `waits`, in seconds."""
    try:
        # Unlike a download, this fails at once without a network.
        hub.get_hf_file_metadata(hub.hf_hub_url(repository, file, revision=revision))
        return Path(hub.hf_hub_download(repository, file, revision=revision))
    except Exception as problem:
        if not (waits and _may_pass(problem)):
            raise
        if _status(problem) is None:  # a machine without a network should not wait long
            waits = waits[:2]
    time.sleep(waits[0])
    return _file(repository, file, revision, waits[1:])


def _may_pass(problem: BaseException) -> bool:
    """The hub is busy or out of order, or the connection failed."""
    if status := _status(problem):
        return status in (408, 429) or status >= 500
    on_this_machine = isinstance(problem, errors.OfflineModeIsEnabled | errors.HFValidationError)
    return not (on_this_machine or getattr(problem, "filename", None))


def _cached(repository: str, revision: str | None) -> Path | None:
    with suppress(errors.HFValidationError, OSError):
        config = hub.try_to_load_from_cache(repository, CONFIG, revision=revision)
        if isinstance(config, str):
            folder = Path(config).parent
            return folder if any(_is_whole(folder / each) for each in _WEIGHTS) else None
    return None


def _is_whole(weights: Path) -> bool:
    if (index := Path(f"{weights}.index.json")).exists():
        return all(weights.with_name(shard).exists() for shard in _shards(index))
    return weights.exists()


def _shards(index: Path) -> set[str]:
    return {Path(each).name for each in json.loads(index.read_bytes())["weight_map"].values()}


def _status(problem: BaseException) -> int | None:
    if isinstance(problem, errors.LocalEntryNotFoundError):
        problem = problem.__cause__ or problem
    return getattr(getattr(problem, "response", None), "status_code", None)


def _cause(problem: BaseException) -> str:
    if isinstance(problem, errors.LocalEntryNotFoundError):
        problem = problem.__cause__ or problem
    log_in = "run `hf auth login` or set HF_TOKEN"
    if isinstance(problem, errors.GatedRepoError):
        return f"that model on huggingface.co is gated. Accept its terms on its page, and {log_in}."
    if isinstance(problem, errors.RevisionNotFoundError):
        return "that model on huggingface.co has no such revision."
    if isinstance(problem, errors.EntryNotFoundError) and _status(problem):
        return "that model on huggingface.co lacks its config.json, or a shard of its weights."
    if _status(problem) in (401, 403, 404) or isinstance(problem, errors.HFValidationError):
        return (
            "huggingface.co offers no model of that name. Check the spelling. For a private or "
            f"gated one, {log_in}."
        )
    if _status(problem) and _may_pass(problem):
        return f"huggingface.co keeps answering with the error {_status(problem)}. Try again later."
    if isinstance(problem, OSError) and problem.filename:
        return f"it cannot be downloaded to {problem.filename}: {problem.strerror}. Set HF_HOME."
    return (
        "huggingface.co cannot be reached. Connect to the network and unset HF_HUB_OFFLINE, or "
        "download the model elsewhere and pass its folder."
    )
