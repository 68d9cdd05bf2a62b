import os

import pytest

from vissl_uota.process import environment, patched


class Base:
    @classmethod
    def name(cls):
        return cls.__name__


def test_a_patched_class_method_is_a_class_method_again_after_a_failure():
    with pytest.raises(KeyError), patched(Base, "name", lambda: "other"):
        assert Base.name() == "other"
        raise KeyError
    assert type("Child", (Base,), {}).name() == "Child"


def test_the_environment_is_restored_whatever_was_done_to_it(monkeypatch):
    monkeypatch.setenv("CHANGED", "1")
    monkeypatch.setenv("REMOVED", "1")
    before = dict(os.environ)
    with environment({"CHANGED": "2"}):
        assert os.environ["CHANGED"] == "2"
        os.environ["ADDED"] = os.environ.pop("REMOVED")
    assert dict(os.environ) == before
