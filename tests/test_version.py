import re

import pytest

from tests.support import ROOT
from vissl_uota.cli import main


def test_the_command_says_its_version(capsys):
    declared = re.search(r'^version = "(.+)"', (ROOT / "pyproject.toml").read_text(), re.M)[1]
    with pytest.raises(SystemExit) as ended:
        main(["--version"])
    assert (ended.value.code, capsys.readouterr().out) == (0, f"vissl-uota {declared}\n")
