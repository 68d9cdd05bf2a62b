"""A Hugging Face name, as a folder on this machine. Only settings and weights are fetched."""

import json
import re
from contextlib import suppress
from pathlib import Path

import huggingface_hub as hub
from huggingface_hub import errors

from vissl_uota.errors import UsageError

_NAME = re.compile(r"(hf[-_]hub:)?(?P<repository>\w[\w.-]*/\w[\w.-]*)(@(?P<revision>[\w./-]+))?")
FILE_SUFFIXES = (".torch", ".pth", ".pt", ".tar", ".ckpt", ".pkl", ".safetensors", ".bin", ".onnx")
_CONFIG = "config.json"
# In the order of preference. Either may be in shards, which its index then names.
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")


def is_hub_name(name: str) -> bool:
    """`OWNER/NAME` or `OWNER/NAME@REVISION`, unless that is a path here."""
    return bool(_NAME.fullmatch(name)) and not (name.endswith(FILE_SUFFIXES) or Path(name).exists())


def download(name: str) -> Path:
    """Its folder in Hugging Face's cache, which also serves without a network."""
    parts = _NAME.fullmatch(name)
    assert parts is not None
    repository, revision = parts["repository"], parts["revision"]
    try:
        folder = _fetch(repository, revision)
    except Exception as problem:  # the hub's own errors, and those of its HTTP library
        if folder := _cached(repository, revision):
            return folder
        raise UsageError(f"There is no file or folder {name}, and {_cause(problem)}") from problem
    if not folder:
        raise UsageError(f"{name} on huggingface.co has no weights for timm or transformers.")
    return folder


def _fetch(repository: str, revision: str | None) -> Path | None:
    """Asks for each file by name, since not every mirror can list a repository."""
    # Unlike a download, this fails at once without a network.
    hub.get_hf_file_metadata(hub.hf_hub_url(repository, _CONFIG, revision=revision))
    folder = Path(hub.hf_hub_download(repository, _CONFIG, revision=revision)).parent

    def fetched(file: str) -> bool:
        try:
            hub.get_hf_file_metadata(hub.hf_hub_url(repository, file, revision=folder.name))
        except errors.HfHubHTTPError as problem:
            if _status(problem) == 404:
                return False
            raise
        return bool(hub.hf_hub_download(repository, file, revision=folder.name))

    fetched("preprocessor_config.json")
    for weights in _WEIGHTS:
        if fetched(weights):
            return folder
        if fetched(index := f"{weights}.index.json"):
            for shard in _shards(folder / index):
                hub.hf_hub_download(repository, shard, revision=folder.name)
            return folder
    return None


def _cached(repository: str, revision: str | None) -> Path | None:
    with suppress(errors.HFValidationError, OSError):
        config = hub.try_to_load_from_cache(repository, _CONFIG, revision=revision)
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
    if isinstance(problem, OSError) and problem.filename:
        return f"it cannot be downloaded to {problem.filename}: {problem.strerror}. Set HF_HOME."
    return (
        "huggingface.co cannot be reached. Connect to the network and unset HF_HUB_OFFLINE, or "
        "download the model elsewhere and pass its folder."
    )
