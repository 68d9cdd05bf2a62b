// The labelling page: it draws what `store` holds, and turns keys and clicks into `actions`.

import * as actions from "./actions.js";
import { drawClasses, listenToClasses } from "./classes.js";
import { $, counted, notify, warn } from "./dom.js";
import { columns, drawGrid, listenToPointer, reloadPictures, revealCursor } from "./grid.js";
import { countClasses, isWaiting, notes } from "./notes.js";
import { drawConnection, drawPanels } from "./panels.js";
import { keepInStep, store } from "./store.js";
import { canRegroup, move, openView, selectOnly, selection, updateView, view } from "./view.js";

const TEST_IMAGES = 30;
const grid = $("#grid");
let shownState = null;
let wasOffline = false;
let touched = false; // whether the user has begun to work
let awaitsRound = false; // whether the user has asked for a round, and has done nothing since

function draw() {
  drawConnection();
  if (!shownState) return;
  const counts = countClasses();
  updateView();
  drawGrid();
  drawClasses(counts);
  drawPanels(counts);
}

/** Return a listener that does `action`, draws the page and keeps the cursor in sight. */
const act = (action) => (event) => {
  if (!shownState) return;
  const { cursor, paths } = view;
  action(event);
  draw();
  if (view.paths !== paths && view.paths[0] !== paths[0]) grid.scrollTop = 0;
  if (view.cursor !== cursor) revealCursor();
};

function onServerAnswer() {
  if (wasOffline && !store.offline) reloadPictures();
  wasOffline = store.offline;
  const [before, state] = [shownState, store.state];
  shownState = state;
  if (state && !before) {
    countClasses();
    openView([...store.rows.keys()].some(isWaiting) ? "blank" : "all");
  }
  if (state?.missing > (before?.missing ?? 0)) {
    warn(
      `Cannot find ${counted(state.missing, "image")}. If they have moved, move them back or correct the list's paths, and reload.`,
    );
  }
  if (before && state.lastRound[0] > before.lastRound[0]) {
    notify(state.lastRound[1]);
    if (awaitsRound && [...store.rows.keys()].some(isWaiting)) act(showWaiting)();
  }
  if (state && !touched && !grid.matches(":hover") && canRegroup()) reopenView();
  draw();
}

const reopenView = () => openView(view.name, view.className);

function showWaiting() {
  openView("blank");
  selectOnly(view.paths.find(isWaiting));
  grid.focus();
}

function askForRound(count, test) {
  awaitsRound = true;
  actions.pickRound(count, test);
}

function dismissAlert() {
  $("#alert").hidden = true;
  store.lost = false;
}

function toggleLarge() {
  const large = !view.large;
  selectOnly(view.selected.has(view.cursor) ? view.cursor : (selection()[0] ?? view.paths[0]));
  view.large = large && view.cursor !== null;
}

/** Return what a key does, or nothing if it is left to the browser. */
function actionOfKey({ key, code, shiftKey, ctrlKey, metaKey, altKey, target }) {
  if (ctrlKey || metaKey) {
    const selectAll = () => view.large || (view.selected = new Set(view.paths));
    return { a: selectAll, y: actions.redo, z: shiftKey ? actions.redo : actions.undo }[
      key.toLowerCase()
    ];
  }
  if (altKey || (target.closest("button") && (key === "Enter" || key === " "))) return;
  const row = view.large ? 1 : columns();
  const steps = {
    ArrowLeft: -1,
    ArrowRight: 1,
    ArrowUp: -row,
    ArrowDown: row,
    Home: -Infinity,
    End: Infinity,
  }[key];
  if (steps) return () => move(steps, shiftKey);
  const digit = /^\d$/.test(key) ? key : !shiftKey && code.match(/^Digit(\d)$/)?.[1]; // AZERTY too
  if (digit) {
    const found = notes.classes.find((each) => each.key === digit);
    return () =>
      found
        ? actions.assign(found.name)
        : notify(`No class has the key ${digit}. Type a name to add one.`);
  }
  return {
    Enter: actions.accept,
    ".": actions.skip,
    Delete: actions.clear,
    Backspace: actions.clear,
    " ": toggleLarge,
    Escape: () => (view.large ? (view.large = false) : selectOnly(null)),
    "/": () => $("#class-name").focus(),
    "?": () => $("#help").showModal(),
  }[key];
}

function onKey(event) {
  if (event.target.closest("input, dialog")) return;
  const action = actionOfKey(event);
  if (action) {
    event.preventDefault();
    if (event.key.startsWith("Arrow")) grid.focus();
    // A key that is held down moves and undoes, but does not label image after image.
    if (!event.repeat || event.key.startsWith("Arrow") || event.ctrlKey || event.metaKey)
      act(action)(event);
  } else if (/^\p{L}$/u.test(event.key) && !event.ctrlKey && !event.metaKey) {
    $("#class-name").focus(); // the letter lands there
  }
}

const BUTTONS = {
  "#undo": actions.undo,
  "#redo": actions.redo,
  "#accept": actions.accept,
  "#skip": actions.skip,
  "#clear": actions.clear,
  "#enlarge": toggleLarge,
  "#regroup": reopenView,
  "#class-view": reopenView,
  "#add-test": () => askForRound(0, TEST_IMAGES),
  "#show-help": () => $("#help").showModal(),
  "#alert button": dismissAlert,
  "#copy": () =>
    navigator.clipboard
      .writeText(store.state.nextCommand)
      .then(() => notify("Copied the command.")),
};
for (const [selector, action] of Object.entries(BUTTONS))
  $(selector).addEventListener("click", act(action));
for (const button of document.querySelectorAll("[data-view]")) {
  button.addEventListener(
    "click",
    act(() => openView(button.dataset.view)),
  );
}
for (const dialog of document.querySelectorAll("dialog")) {
  $(".close", dialog).addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => grid.focus());
}
$("#round").addEventListener("submit", (event) => {
  event.preventDefault();
  askForRound($("#round-size").valueAsNumber, 0);
});
$("#zoom").addEventListener("input", (event) => {
  grid.style.setProperty("--side", `${event.target.value}px`);
  revealCursor();
});
for (const type of ["keydown", "pointerdown", "wheel"]) {
  addEventListener(
    type,
    () => {
      touched = true;
      if (type !== "wheel") awaitsRound = false;
    },
    true,
  );
}
// After a click of the mouse, Enter and Space belong to the images again, and not to that button.
addEventListener("click", (event) => {
  if (event.detail && event.target.closest("button, #zoom") && !$("dialog[open]")) grid.focus();
});
addEventListener("keydown", onKey);
addEventListener("beforeunload", (event) => store.unsaved.size && event.preventDefault());
listenToPointer(draw);
listenToClasses(act);
grid.focus();
store.onChange = onServerAnswer;
keepInStep();
