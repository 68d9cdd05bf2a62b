"""The page in a real Chromium."""

import os
import re
import shlex
import shutil
import signal
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest
from PIL import Image

from tests.generated_models import SIZE, ZOOM, write_model
from tests.labelling.served import ScriptedAssistant, column, edit, label_command, write_list
from tests.support import succeed, unavailable
from vissl_uota.data.scenes import CLASSES, numbered_scene
from vissl_uota.errors import UsageError
from vissl_uota.labelling.adviser import Adviser
from vissl_uota.labelling.assistant import Accuracy, Advice, Guess
from vissl_uota.labelling.label_list import LabelList
from vissl_uota.labelling.server import serving
from vissl_uota.labelling.watched_list import WatchedList

pytestmark = pytest.mark.slow
sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        unavailable("the browser tests need chromium on the PATH")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def tab(browser):
    """A tab, in which no script may fail and nothing may break the content security policy."""
    errors, tab = [], browser.new_page(viewport={"width": 1000, "height": 800})  # four columns
    tab.on("pageerror", lambda error: errors.append(error))
    tab.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
    yield tab
    tab.context.close()
    assert not errors


class Page:
    """A list on the page, served from this process. The test steps the adviser."""

    def __init__(self, tab, file, servers):
        self.tab, self.file, self.watched = tab, file, WatchedList(LabelList(file))
        self.assistant = ScriptedAssistant(self.watched.labels)
        self.adviser = Adviser(self.watched, lambda _: self.assistant)
        self.address = servers.enter_context(serving(self.watched, self.adviser))
        tab.goto(self.address)
        tab.click("[data-view=all]:has-text('All') b:not(:empty)")

    def tile(self, number):
        return self.tab.locator(f'.tile[title="{number}.png"]')

    def press(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)

    def numbers(self, selector=".tile"):
        titles = self.tab.locator(selector).evaluate_all("all => all.map(each => each.title)")
        return [int(Path(title).stem) for title in titles]

    def advise(self, order=(), suggestions=(), suspects=(), accuracy=None):
        def guesses(labels):
            return {f"{number}.png": Guess(label, 0.9) for number, label in dict(labels).items()}

        paths = [f"{number}.png" for number in order]
        self.assistant.advice = Advice(paths, guesses(suggestions), guesses(suspects), accuracy)
        self.adviser.step()
        expect(self.tab.locator("#activity")).to_have_text("")

    def rename(self, name, new_name):
        self.tab.locator(f'#classes li[data-name="{name}"]').hover()
        self.tab.click(f'#classes li[data-name="{name}"] .rename')
        self.tab.keyboard.type(f"{new_name}\n")

    def saved(self):
        expect(self.tab.locator("#rename")).to_be_hidden()
        expect(self.tab.locator("#saving")).to_have_text("✓ Saved")
        return column(self.file)


@pytest.fixture
def opened(tab, tmp_path):
    with ExitStack() as servers:
        yield lambda labels: Page(tab, write_list(tmp_path, labels), servers)


def test_selecting_with_the_mouse_and_the_arrows(opened, tab):
    page, selected = opened([""] * 12), ".tile[aria-selected=true]"
    page.tile(1).click()
    page.tile(5).click(modifiers=["Shift"])
    page.tile(3).click(modifiers=["Control"])
    assert page.numbers(selected) == [1, 2, 4, 5]
    page.tile(1).drag_to(page.tile(10))
    assert page.numbers(selected) == [1, 2, 5, 6, 9, 10]
    page.press("ArrowUp", "Shift+ArrowRight", "Shift+ArrowRight")
    assert page.numbers(selected) == [6, 7, 8]
    page.press("Space", "ArrowRight")
    expect(tab.locator("#large .path")).to_have_text("9.png")
    expect(tab.locator("#large img")).to_be_visible()
    page.press("Escape", "Control+a")
    assert page.numbers(selected) == list(range(12))


def test_quick_keys_are_saved_in_order_and_undone(opened, tab):
    page, held = opened(["cat", "dog", *[""] * 6]), []
    tab.route("**/labels", lambda route: held.append(route), times=1)
    page.tile(2).click()
    page.press("1", "2", ".", "2", "ArrowLeft", "1", *"owl", "Enter", "3", "Control+z")
    expect(tab.locator("#saving")).to_have_text("Saving…")
    assert page.numbers(".tile[data-kind=labelled]") == [0, 1]
    held[0].continue_()
    assert page.saved() == ["cat", "dog", "cat", "dog", "", "cat", "owl", ""]
    page.press("Control+Shift+z")
    page.tile(0).click()
    page.press("Delete")
    assert page.saved() == ["", "dog", "cat", "dog", "", "cat", "owl", "owl"]
    tab.reload()
    expect(page.tile(4)).to_contain_text("Skipped")
    page.tile(0).click()
    page.press("3")
    assert page.saved()[0] == "owl"
    page.press(*["Control+z"] * 2)
    assert page.saved()[0] == ""


def test_many_classes_are_found_by_name_and_names_stay_text(opened, tab):
    markup = "<img src=x onerror=alert(1)>"
    page = opened([*(f"kind {number}" for number in range(1, 13)), markup, "", "", ""])
    page.tile(13).click()
    tab.keyboard.type("kind 12\nKIND 1\n/=1+1\n")
    assert page.saved()[13:] == ["kind 12", "kind 1", "'=1+1"]
    expect(page.tile(15).locator(".caption")).to_have_text("=1+1")
    expect(page.tile(12).locator(".caption")).to_have_text(markup)
    assert tab.locator("img[src=x]").count() == 0


def test_renaming_asks_before_it_merges(opened, tab):
    page = opened(["cat", "dog", "cat", "kitten"])
    page.advise(suspects={1: "cat"})
    expect(page.tile(1)).to_contain_text("Looks like cat")
    page.rename("cat", "Tiger")
    assert page.saved() == ["Tiger", "dog", "Tiger", "kitten"]
    assert "cat" not in page.tile(1).inner_text()  # taking that advice would bring the class back
    expect(tab.locator("#classes .assign")).to_have_text(["1Tiger", "2dog", "3kitten"])
    page.rename("kitten", "tiger")
    expect(tab.locator("#rename p")).to_contain_text("Merge the 1 image of")
    assert column(page.file)[3] == "kitten"
    page.press("Enter")
    assert page.saved() == ["Tiger", "dog", "Tiger", "Tiger"]
    expect(tab.locator("#classes .count")).to_have_text(["3", "1"])
    page.press("Control+z", "Control+z")
    assert page.saved() == ["cat", "dog", "cat", "kitten"]
    expect(tab.locator("#classes .assign")).to_have_text(["1cat", "2dog", "3kitten"])


def test_edits_elsewhere_appear_and_outlast_undo(opened, tab, browser):
    page = opened(["cat", "", "", ""])
    page.tile(1).click()
    page.press("Shift+ArrowRight", "1")
    assert page.saved() == ["cat", "cat", "cat", ""]
    edit(page.file, "2.png,cat", "2.png,owl")
    expect(page.tile(2)).to_contain_text("owl")
    page.press("Control+z")
    expect(tab.locator("#alert")).to_contain_text("2.png was changed elsewhere")
    assert column(page.file) == ["cat", "", "owl", ""]
    with browser.new_context() as other:
        second = other.new_page()
        second.goto(page.address)
        second.click('.tile[title="3.png"]')
        second.keyboard.press("2")
        expect(page.tile(3)).to_contain_text("owl")


def test_a_label_that_is_not_saved_never_looks_saved(opened, tab, monkeypatch):
    def full(_):
        raise UsageError("The disk is full.")

    page = opened(["cat", "", ""])
    page.tile(1).click()
    with monkeypatch.context() as patch:
        patch.setattr(page.watched.labels, "set_labels", full)
        page.press("1")
        expect(tab.locator("#alert")).to_contain_text("Not saved: 1 label. The disk is full.")
    expect(tab.locator("#saving")).to_have_text("✕ Not saved")
    expect(page.tile(1)).to_contain_text("No label")
    tab.click("#alert button")
    tab.route("**/labels", lambda route: route.abort())  # a tunnel that is down for a while
    page.press("1")
    expect(tab.locator("#outage")).to_contain_text("does not answer. Not saved: 1 label.")
    expect(page.tile(2).locator(".caption")).to_have_attribute("data-note", "not saved")
    tab.unroute("**/labels")
    assert page.saved() == ["cat", "", "cat"]


def test_one_refused_name_takes_no_other_label_with_it(opened, tab):
    page, held = opened(["cat", "", "", "", ""]), []
    tab.route("**/labels", lambda route: held.append(route), times=1)
    page.tile(1).click()
    tab.keyboard.type("11a|b\n1")
    held[0].continue_()
    expect(page.tile(4)).to_have_attribute("data-kind", "labelled")
    expect(tab.locator("#alert")).to_contain_text("separates several labels")
    expect(tab.locator("#classes .assign")).to_have_text(["1cat"])
    assert column(page.file) == ["cat", "cat", "cat", "", "cat"]


def test_advice_moves_no_image_and_is_taken_with_one_key(opened, tab):
    page = opened(["cat", "dog", "dog", "dog", "", ""])
    page.tile(0).click()
    place = page.tile(5).bounding_box()
    unfair = Accuracy(75.0, 30.0, 4, fair=False)
    page.advise(range(5, -1, -1), {4: "dog", 5: "cat"}, {3: "cat", 2: "cat"}, unfair)
    expect(page.tile(4)).to_contain_text("dog?")
    expect(tab.locator("#fairness")).to_contain_text("not a fair test")
    assert page.tile(5).bounding_box() == place
    tab.click("#regroup")
    assert page.numbers() == [5, 4, 3, 2, 1, 0]
    page.press("Control+a", "Enter")
    assert page.saved() == ["cat", "dog", "dog", "dog", "dog", "cat"]
    tab.click("[data-view=suspects]")
    page.press(".", "Enter")
    assert page.saved() == ["cat", "dog", "cat", "dog", "dog", "cat"]
    expect(tab.locator("[data-view=suspects] b")).to_have_text("0")
    assert page.numbers() == [3, 2]


def test_a_broken_image_says_why(opened, tab, tmp_path):
    page = opened(["", "", ""])
    (tmp_path / "1.png").write_text("no picture")
    (tmp_path / "2.png").unlink()
    tab.reload()
    expect(tab.locator("#alert")).to_contain_text("Cannot find 1 image")
    expect(tab.locator(".tile.broken")).to_have_count(2)
    page.tile(1).dblclick()
    expect(tab.locator("#large .reason")).to_contain_text("1.png: not an image")


def test_from_a_bare_folder_to_a_classifier(tab, tmp_path):
    def truth(path):
        return CLASSES[int(Path(path).stem) % len(CLASSES)]

    def label_what_is_blank():
        blank = tab.locator(".tile:is([data-kind=blank], [data-kind=suggested])")
        paths = blank.evaluate_all("all => all.map(each => each.title)")
        for name in CLASSES:
            tab.keyboard.press("Escape")
            for path in (path for path in paths if truth(path) == name):
                tab.get_by_title(path, exact=True).click(modifiers=["Control"])
            tab.keyboard.type(f"{name}\n")
        expect(tab.locator("[data-view=blank] b")).to_have_text("0")
        expect(tab.locator("#saving")).to_have_text("✓ Saved")

    for folder, count, seed in (("my photos", 150, 0), ("new", 60, 1)):
        (tmp_path / folder).mkdir()
        for number in range(count):
            pixels, _ = numbered_scene(number, seed, SIZE, ZOOM)
            Image.fromarray(pixels).save(tmp_path / folder / f"{number}.png")
    model, file = write_model(tmp_path / "model", 0, labelled_steps=150), tmp_path / "labels.csv"
    succeed("pick", model, "--data", tmp_path / "my photos", "--count", 18, "-o", file)

    with label_command(file) as (command, address):
        tab.goto(address)
        expect(tab.locator(".tile")).to_have_count(18)
        label_what_is_blank()
        expect(tab.locator("#fairness")).to_contain_text("not a fair test")
        tab.fill("#round-size", "6")
        tab.click("#pick")
        expect(tab.locator(".tile[data-kind=suggested]")).to_have_count(6)
        label_what_is_blank()
        tab.click("#add-test")
        expect(tab.locator(".tile .badge", has_text="Test")).to_have_count(30)
        label_what_is_blank()
        expect(tab.locator("#fairness")).to_contain_text("Measured on 30 random test images")
        shown = tab.inner_text("#next-command")
        os.kill(command.process.pid, signal.SIGINT)
        assert f"Next: {shown}\n" in command.wait().out
        expect(tab.locator("#outage")).to_contain_text(re.compile("does not answer.*are saved"))

    assert column(file) == list(map(truth, column(file, "path")))
    assert Counter(column(file, "split")) == {"train": 24, "val": 30}
    arguments = shlex.split(shown)[1:]
    succeed(*arguments, cwd=tmp_path)
    found = tmp_path / "found.csv"
    succeed(
        "predict", arguments[arguments.index("-o") + 1], "--data", "new", "-o", found, cwd=tmp_path
    )
    pairs = zip(column(found, "path"), column(found), strict=True)
    assert sum(truth(path) == label for path, label in pairs) >= 45  # of 60; chance is 10
