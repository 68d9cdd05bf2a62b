"""What `segment` does around the fitting, for which a stand-in is used here."""

import sys
from types import SimpleNamespace

import pytest

import vissl_uota as uota
from tests.tasks.segmentation.patches import new_segmenter
from vissl_uota.cli import main


@pytest.fixture
def fits(monkeypatch, backbone):
    """The arguments of each fit. One that finds no progress saves some, and stops."""
    calls = []

    def fit_segmenter(pretrained, data, options, progress):
        calls.append((pretrained, data, options))
        if not progress.exists():
            progress.write_text("half done")
            raise uota.Stopped("Stopped.")
        return new_segmenter(backbone, data.legend.classes)

    stand_in = SimpleNamespace(fit_segmenter=fit_segmenter)
    monkeypatch.setitem(sys.modules, "vissl_uota.tasks.segmentation.fitting", stand_in)
    return calls


def test_a_stopped_fit_keeps_its_progress_until_the_file_is_written(backbone, masked, fits):
    (masked / "names.txt").write_text("sand\nmoss\nlake\n")
    output = masked.parent / "new/model.safetensors"
    arguments = ["segment", backbone, "--data", masked, "-o", output, "--unlabelled", "none"]
    arguments += ["--classes", masked / "names.txt", "--shots", 2, "--epochs", 3]
    arguments += ["--size", 40, "--tile", 20]
    with pytest.raises(SystemExit, match="75"):
        main(list(map(str, arguments)))
    assert [each.name for each in output.parent.iterdir()] == ["model.safetensors.progress"]
    main(list(map(str, arguments)))
    assert list(output.parent.iterdir()) == [output]
    pretrained, data, options = fits[-1]
    assert (pretrained.preprocessing.size, pretrained.preprocessing.tile) == (40, 20)
    assert (options.shots, options.epochs, options.unlabelled) == (2, 3, "none")
    assert data.legend.classes == ("sand", "moss", "lake") and len(data.train) == 4


@pytest.mark.parametrize("output", ["masks/0.png", "masks", "classes.txt", "classes.txt/model"])
def test_an_unfit_output_is_refused_before_the_work(backbone, masked, fits, output):
    with pytest.raises(uota.UsageError, match=r"is data|is a folder|Cannot write"):
        uota.fit_segmenter(backbone, masked, masked / output)
    assert not fits
