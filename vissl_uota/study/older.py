"""A study that began with version 0.1, which read images and some models in another way."""

from dataclasses import dataclass
from pathlib import Path

from vissl_uota.config.recipe import Recipe
from vissl_uota.data.reading import VERSION, Reading
from vissl_uota.errors import UsageError
from vissl_uota.runs import checkpoints
from vissl_uota.study.jobs import Job

_MODELS = {"START": "starting model", "TEACHER": "teacher"}


@dataclass(frozen=True)
class OlderStudy:
    """
    Attributes:
        reading: That of its runs, so that new seeds read the images alike.
        models: What its runs have recorded under `START` and `TEACHER`.
    """

    reading: Reading
    models: dict[str, dict[str, str]]

    @classmethod
    def of(cls, folder: Path) -> "OlderStudy | None":
        for run in sorted(folder.glob("seed*/*/")):
            if file := checkpoints.newest(run)[0]:
                config = checkpoints.read(file)["config"]
                reading = Reading.stored(config["DATA"].get("READING"))
                models = {section: config.get(section, {}) for section in _MODELS}
                return cls(reading, models) if reading.version < VERSION else None
        return None

    def changed_models(self, completed: Recipe) -> list[str]:
        """The sections whose model has the same name, and is no longer the same network."""
        return [
            section
            for section, was in self.models.items()
            if was.get("DIGEST")
            and was["MODEL"] == completed[f"{section}.MODEL"]
            and was["DIGEST"] != completed[f"{section}.DIGEST"]
        ]

    def with_its_digests(self, completed: Recipe) -> Recipe:
        changed = self.changed_models(completed)
        return completed.changed({f"{s}.DIGEST": self.models[s]["DIGEST"] for s in changed})

    def refuse_needing(self, section: str, jobs: list[Job]) -> None:
        """Every run that begins opens the teacher, and only a warm-up the starting model."""
        new = [job for job in jobs if not checkpoints.newest(job.folder)[0]]
        if needing := [job.title for job in new if section == "TEACHER" or not job.after]:
            raise UsageError(
                f"This study began with version 0.1, and its {_MODELS[section]} "
                f"{self.models[section]['MODEL']} is no longer the same network. Either its files "
                "have changed, or it is one of the models that are now fed and pooled as their "
                f"library does it. So {', '.join(needing)} could not be compared with the earlier "
                "runs. Leave those out with --seeds and --arms, or begin anew in another output=."
            )
