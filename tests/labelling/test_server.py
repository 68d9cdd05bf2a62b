import fcntl
import io
import json
import multiprocessing
import os
import shlex
import signal
import socket
import tarfile
import threading
from contextlib import suppress
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
import pytest
import tifffile
from PIL import Image

from tests.labelling.served import ScriptedAssistant, column, edit, label_command, write_list
from tests.support import free_port, refusal
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.errors import UsageError
from vissl_uota.labelling.adviser import Adviser
from vissl_uota.labelling.assistant import Accuracy, Advice, Guess
from vissl_uota.labelling.label_list import LabelList
from vissl_uota.labelling.server import create_app, serving
from vissl_uota.labelling.watched_list import WatchedList

TOKEN = "0123abcd"


class Page:
    """The page's requests, through Flask's test client. The test steps the adviser."""

    def __init__(self, file, assisted=True):
        self.file, self.watched = file, WatchedList(LabelList(file))
        self.assistant = ScriptedAssistant(self.watched.labels) if assisted else None
        self.adviser = Adviser(self.watched, lambda _: self.assistant)
        self.client = create_app(self.watched, self.adviser, TOKEN).test_client()

    def get(self, address, **options):
        return self.client.get(f"/{TOKEN}/{address}", **options)

    def post(self, address, **body):
        return self.client.post(f"/{TOKEN}/{address}", json=body)

    def save(self, *changes, **options):
        return self.post("labels", changes=changes, **options).json["made"]

    def state(self):
        return self.get("state").json

    def picture(self, row, size="small"):
        return self.get(f"image/{self.state()['rows'][row][0]}/{size}")

    def pixels(self, row, size="small"):
        return np.asarray(Image.open(io.BytesIO(self.picture(row, size).data))).astype(int)


@pytest.fixture
def page(tmp_path):
    return Page(write_list(tmp_path, ["cat", "", "", "dog"]))


def page_of(folder, *paths, assisted=True):
    (folder / "labels.csv").write_text("path,label\n" + "".join(f"{path},\n" for path in paths))
    return Page(folder / "labels.csv", assisted)


def test_every_route_needs_the_token(page):
    key = page.state()["rows"][0][0]
    for address in ("", "state", "page/main.js", f"image/{key}/small"):
        assert page.get(address).status_code == 200
        for start in ("", "/0123abce", "/0123", "/é"):
            refused = page.client.get(f"{start}/{address}")
            assert (refused.status_code, TOKEN in refused.text) == (403, False)
    assert page.client.post("/labels", json={"changes": [["1.png", "", "x"]]}).status_code == 403
    assert column(page.file) == ["cat", "", "", "dog"]


@pytest.mark.parametrize(
    ("host", "code"),
    [("127.0.0.1:80", 200), ("localhost:9999", 200), ("a.test", 403), ("localhost.a.test", 403)],
)
def test_answers_only_under_this_machines_names(page, host, code):
    assert page.get("state", headers={"Host": host}).status_code == code


def test_every_answer_forbids_foreign_content_and_referrers(page):
    for answer in (page.get(""), page.get("state"), page.picture(0), page.client.get("/")):
        policy = answer.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy
        assert answer.headers["Referrer-Policy"] == "no-referrer"


def test_serves_only_the_images_that_are_listed_now(page):
    key = page.state()["rows"][2][0]
    edit(page.file, "2.png,,train,note 2\r\n", "")
    assert len(page.state()["rows"]) == 3
    for name in (key, "2.png", "labels.csv"):
        assert page.get(f"image/{name}/small").status_code == 404


def test_a_label_is_on_disk_when_it_is_acknowledged(page):
    changes = [["1.png", "", "cat"], ["3.png", "dog", ""]]
    assert page.save(*changes) == changes
    assert column(page.file) == ["cat", "cat", "", ""]
    assert column(page.file, "note") == [f"note {number}" for number in range(4)]


def test_an_edit_in_a_spreadsheet_is_shown_and_kept(page):
    version = page.state()["version"]
    assert page.get(f"state?since={version}").status_code == 204
    dates = page.file.stat()
    edit(page.file, "cat", "cow")
    os.utime(page.file, ns=(dates.st_atime_ns, dates.st_mtime_ns))  # as on a coarse clock
    assert page.get(f"state?since={version}").json["rows"][0][2] == "cow"
    assert page.save(["0.png", "cat", "dog"], ["1.png", "", "dog"]) == [["1.png", "", "dog"]]
    assert column(page.file) == ["cow", "dog", "", "dog"]


def test_two_servers_on_one_list_keep_each_others_labels(page):
    other = Page(page.file)
    page.save(["1.png", "", "cat"])
    assert other.save(["1.png", "", "dog"], ["2.png", "", "dog"]) == [["2.png", "", "dog"]]
    assert [row[2] for row in page.state()["rows"]] == ["cat", "cat", "dog", "dog"]


def test_a_new_class_is_spelt_like_its_twin(page):
    page.save(["1.png", "", " CAT "])
    page.save(["2.png", "", "Cow"], ["3.png", "dog", "cow"])
    assert column(page.file) == ["cat", "cat", "Cow", "Cow"]


def test_a_class_can_be_renamed_to_another_case(page):
    assert page.post("class-name", name="Cat").json == {"name": "cat"}
    assert page.post("class-name", name="Cat", replacing=["0.png"]).json == {"name": "Cat"}
    page.save(["0.png", "cat", "Cat"])
    assert column(page.file)[0] == "Cat"


def test_undo_puts_back_a_label_that_would_be_respelt(tmp_path):
    page = Page(write_list(tmp_path, ["cat", "Cat"]))
    page.save(["1.png", "Cat", "cat"])
    page.state()
    page.save(["1.png", "cat", "Cat"], restoring=True)
    assert column(page.file) == ["cat", "Cat"]


@pytest.mark.parametrize(
    ("changes", "code", "cause"),
    [([["1.png", "", "a|b"]], 409, "several labels"), ([["1.png", ""]], 400, "malformed")],
)
def test_a_bad_change_is_refused_with_its_cause(page, changes, code, cause):
    before, answer = page.file.read_bytes(), page.post("labels", changes=changes)
    assert (answer.status_code, answer.mimetype) == (code, "text/plain") and cause in answer.text
    assert page.file.read_bytes() == before


def test_a_list_that_is_away_is_reported_and_not_made_anew(page):
    away = page.file.rename(page.file.with_name("away.csv"))
    assert "Cannot read" in page.get("state").text
    assert page.save(["1.png", "", "cat"]) == [] and not page.file.exists()
    page.adviser.step()
    away.rename(page.file)
    assert len(page.state()["rows"]) == 4


def test_pictures_keep_their_aspect_and_are_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (1800, 900)).save(tmp_path / "a.jpg", exif=exif)
    page = page_of(tmp_path, "a.jpg")
    assert page.pixels(0).shape == (448, 224, 3)
    assert page.pixels(0, "large").shape == (1800, 900, 3)


def test_a_deep_image_is_shown_in_the_models_range(tmp_path):
    values = np.full((16, 32), 1100, np.uint16)
    values[:, 16:] = 1300
    tifffile.imwrite(tmp_path / "a.tif", values)
    page = page_of(tmp_path, "a.tif")
    page.assistant.preprocessing = Preprocessing(channels=1, ranges=((1000, 1510),))
    before = page.state()["decoding"]
    page.adviser.step()
    assert page.pixels(0)[8, [4, 28], 0] == pytest.approx([50, 150], abs=2)
    assert page.state()["decoding"] != before  # which makes the page fetch its pictures again


def test_dicom_is_shown_in_its_window(tmp_path):
    from tests.data.test_dicom import WINDOW, windowed, write

    stored = np.full((16, 16), 100, np.int16)
    write(tmp_path / "a.dcm", stored, **WINDOW)
    assert np.abs(page_of(tmp_path, "a.dcm").pixels(0) - windowed(stored)).max() < 2


@pytest.mark.parametrize("assisted", [True, False])
def test_many_channels_show_their_first_three(tmp_path, assisted):
    values = np.tile(np.uint8([200, 100, 30, 7, 9]), (16, 16, 1))
    tifffile.imwrite(tmp_path / "a.tif", values, photometric="minisblack", planarconfig="contig")
    page = page_of(tmp_path, "a.tif", assisted=assisted)
    if assisted:
        page.assistant.preprocessing = Preprocessing(channels=5)
    page.adviser.step()
    assert page.pixels(0)[8, 8] == pytest.approx([200, 100, 30], abs=2)


def test_an_image_in_a_shard_is_shown(tmp_path):
    Image.new("RGB", (8, 8), (20, 160, 90)).save(tmp_path / "a.png")
    with tarfile.open(tmp_path / "shard.tar", "w") as shard:
        shard.add(tmp_path / "a.png", "b.png")
    assert page_of(tmp_path, "shard.tar/b.png").pixels(0)[4, 4] == pytest.approx(
        [20, 160, 90], abs=2
    )


def test_broken_and_moved_images_are_named(page, tmp_path):
    (tmp_path / "1.png").write_text("no picture")
    (tmp_path / "2.png").unlink()
    assert page.state()["missing"] == 1
    assert [page.picture(row).status_code for row in range(3)] == [200, 422, 422]
    assert "1.png: not an image" in page.picture(1).text


def test_advice_follows_the_list(page):
    assert (page.state()["activity"], page.state()["advice"]) == ("opening", None)
    guesses = {"1.png": Guess("cat", 0.75)}, {"3.png": Guess("cat", 0.5)}
    page.assistant.advice = Advice(["3.png", "1.png"], *guesses, Accuracy(50.0, 9.0, 2, False))
    page.adviser.step()
    page.adviser.step()
    assert page.assistant.calls == 1
    assert page.state()["advice"] == {
        "order": ["3.png", "1.png"],
        "suggestions": [["1.png", "cat", 0.75]],
        "suspects": [["3.png", "cat", 0.5]],
        "accuracy": {"percent": 50, "margin": 9, "images": 2, "fair": False},
    }
    page.save(["1.png", "", "cat"])
    page.adviser.step()
    assert page.assistant.calls == 2


def test_labelling_goes_on_while_the_assistant_works_and_after_it_fails(page):
    def advise():
        seen.extend([page.state()["activity"], page.save(["1.png", "", "cat"])])
        raise RuntimeError("out of memory")

    seen, page.assistant.advise = [], advise
    page.adviser.step()
    assert seen == ["advising", [["1.png", "", "cat"]]]
    assert page.state()["problem"] == "out of memory."
    assert page.save(["2.png", "", "dog"])


def test_a_round_is_picked_once(page):
    page.adviser.step()
    assert page.post("round", count=2, test=1).status_code == 204
    assert "already" in page.post("round", count=2).text
    assert page.state()["activity"] == "picking"
    page.adviser.step()
    page.adviser.step()
    assert (page.state()["activity"], page.state()["lastRound"]) == ("", [1, "Added 3 image(s)."])
    assert column(page.file, "split")[4:] == ["train", "train", "val"]


def test_without_a_model_it_says_how_to_get_one(tmp_path):
    page = Page(write_list(tmp_path, ["", ""], "it's $(my) list.csv"), assisted=False)
    page.adviser.step()
    state = page.state()
    assert "does not name a model" in state["problem"]
    assert all(str(page.file) in shlex.split(state[key]) for key in ("pickCommand", "nextCommand"))
    assert "without a model" in page.post("round", count=1).text
    page.assistant = ScriptedAssistant(page.watched.labels)  # `pick` has been run meanwhile
    page.assistant.pick(1)
    page.adviser.step()
    assert page.state()["problem"] == ""


def test_a_worker_that_starts_during_a_save_does_not_keep_the_list_locked(page, monkeypatch):
    def slow_flush(_):
        flushing.set()
        forked.wait(0.2)

    flushing, forked = threading.Event(), threading.Event()
    monkeypatch.setattr(os, "fsync", slow_flush)
    saving = threading.Thread(target=page.save, args=(["1.png", "", "cat"],))
    saving.start()
    assert flushing.wait(30)
    worker = multiprocessing.get_context("fork").Process(target=signal.pause, daemon=True)
    worker.start()
    forked.set()
    saving.join()
    folder = os.open(page.file.parent, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)  # it raises if the worker has the lock
    finally:
        os.close(folder)
        worker.kill()
    assert column(page.file)[1] == "cat"


def test_a_port_in_use_is_refused(page):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with (
            pytest.raises(UsageError, match=f"port {port}: Address already in use"),
            serving(page.watched, page.adviser, port),
        ):
            pass


def post(address, **body):
    request = Request(address, json.dumps(body).encode(), {"Content-Type": "application/json"})
    with build_opener(ProxyHandler({})).open(request, timeout=30) as answer:
        return json.load(answer)


@pytest.mark.slow
def test_the_command_refuses_a_list_that_it_cannot_show(tmp_path):
    assert "vissl-uota pick" in refusal("label", tmp_path / "labels.csv")
    file = write_list(tmp_path, ["", "", ""])
    for image in tmp_path.glob("*.png"):
        image.unlink()
    assert "3 of 3 row(s)" in refusal("label", file)


@pytest.mark.slow
def test_ctrl_c_ends_the_command_with_a_count_and_no_noise(tmp_path):
    port = free_port()
    with label_command(write_list(tmp_path, ["", "", ""]), "--port", port) as (command, address):
        assert urlsplit(address).netloc == f"127.0.0.1:{port}"
        post(f"{address}labels", changes=[["0.png", "", "cat"]])
        with pytest.raises(HTTPError):
            post(f"{address}nothing")
        os.kill(command.process.pid, signal.SIGINT)
        result = command.wait()
    assert result.code == 0
    assert "1 of 3 image(s)" in result.out and "Next: vissl-uota classify" in result.out
    assert (result.out + result.err).count(urlsplit(address).path) == 1
    assert len(result.err.splitlines()) == 1


@pytest.mark.slow
@pytest.mark.parametrize("saves", [3, 20])
def test_killing_the_server_loses_no_acknowledged_label(tmp_path, saves):
    def label(numbers):
        with suppress(OSError, HTTPException, ValueError):
            for number in numbers:
                if post(f"{address}labels", changes=[[f"{number}.png", "", f"c{number}"]])["made"]:
                    acknowledged.append(number)

    file, acknowledged = write_list(tmp_path, [""] * 200), []
    with label_command(file) as (command, address):
        pages = [threading.Thread(target=label, args=(range(n, 200, 3),)) for n in range(3)]
        for each in pages:
            each.start()
        command.wait_until(lambda: len(acknowledged) >= saves)
        os.kill(command.process.pid, signal.SIGKILL)
        for each in pages:
            each.join()
    labels = column(file)
    assert [labels[number] for number in acknowledged] == [f"c{n}" for n in acknowledged]
    assert column(file, "note") == [f"note {number}" for number in range(200)]
    with label_command(file) as (_, address):  # no lock is left behind
        assert post(f"{address}labels", changes=[["199.png", labels[199], "last"]])["made"]
