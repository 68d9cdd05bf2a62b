// The grid and the large view: drawing them, and selecting with the pointer.

import { $, fromTemplate, setText } from "./dom.js";
import { doubtAbout, notes, suggestionFor } from "./notes.js";
import { labelOf, store } from "./store.js";
import { selectOnly, selectUpTo, view } from "./view.js";

const grid = $("#grid");
const large = $("#large");
const tiles = new Map(); // by path
const drawn = new WeakMap(); // by element: what it shows, so that only changes touch the document
let laidOut = null;
let reconnections = 0;
let drag = null;

export const columns = () => getComputedStyle(grid).gridTemplateColumns.split(" ").length;

export const revealCursor = () => tiles.get(view.cursor)?.scrollIntoView({ block: "nearest" });

/** Fetch the pictures again, since those that failed meanwhile may not be broken. */
export const reloadPictures = () => reconnections++;

export function drawGrid() {
  if (laidOut !== view.paths) layOut();
  const hues = new Map(notes.classes.map((each) => [each.name, each.hue]));
  for (const path of view.paths) draw(tiles.get(path), path, "small", hues);
  grid.setAttribute("aria-activedescendant", tiles.get(view.cursor)?.id ?? "");
  large.hidden = !view.large;
  if (view.large) {
    draw(large, view.cursor, "large", hues);
    setText($(".path", large), view.cursor);
  }
}

export function listenToPointer(redraw) {
  grid.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || event.pointerType === "touch") return;
    const path = pathAt(event);
    const adding = event.ctrlKey || event.metaKey;
    if (!path) return;
    drag = event.shiftKey ? null : { from: path, kept: adding ? [...view.selected] : [] };
    if (event.shiftKey) selectUpTo(path);
    else if (adding) toggle(path);
    else selectOnly(path);
    redraw();
  });
  grid.addEventListener("pointermove", (event) => {
    const path = pathAt(event);
    if (!(event.buttons & 1)) drag = null;
    if (!drag || !path || path === view.cursor) return;
    view.selected = new Set([...drag.kept, ...rectangle(drag.from, path)]);
    view.cursor = path;
    redraw();
    revealCursor();
  });
  grid.addEventListener("pointerup", (event) => {
    drag = null;
    if (event.pointerType !== "touch" || !pathAt(event)) return;
    toggle(pathAt(event)); // a finger that scrolls does not get here
    redraw();
  });
  grid.addEventListener("dblclick", (event) => {
    if (!pathAt(event)) return;
    selectOnly(pathAt(event));
    view.large = true;
    redraw();
  });
  large.addEventListener("click", (event) => {
    if (event.target.tagName === "IMG") view.large = false;
    redraw();
  });
  for (const parent of [grid, large]) {
    parent.addEventListener(
      "load",
      (event) => event.target.parentElement.classList.remove("broken", "loading"),
      true,
    );
    parent.addEventListener("error", (event) => markBroken(event.target), true);
  }
}

const pathAt = (event) => event.target.closest(".tile")?.path;

function toggle(path) {
  if (!view.selected.delete(path)) view.selected.add(path);
  view.cursor = view.anchor = path;
}

/** Return the images in the block of rows and columns that has these two as its corners. */
function rectangle(...corners) {
  const width = columns();
  const [a, b] = corners.map((path) => view.paths.indexOf(path));
  const between = (x, y, z) => (x - y) * (x - z) <= 0;
  const row = (index) => Math.floor(index / width);
  return view.paths.filter(
    (_, i) => between(row(i), row(a), row(b)) && between(i % width, a % width, b % width),
  );
}

async function markBroken(picture) {
  picture.parentElement.classList.add("broken");
  if (picture.parentElement !== large) return;
  $(".reason", large).textContent = "";
  const response = await fetch(picture.src).catch(() => null);
  $(".reason", large).textContent =
    response?.ok === false ? await response.text() : "The image did not arrive.";
}

function layOut() {
  const fragment = document.createDocumentFragment();
  const extended = laidOut?.every((path, index) => path === view.paths[index]);
  for (const path of view.paths.slice(extended ? laidOut.length : 0)) {
    if (!tiles.has(path)) {
      const id = `image-${store.rows.get(path).key}`;
      tiles.set(path, Object.assign(fromTemplate("tile"), { id, path, title: path }));
    }
    fragment.append(tiles.get(path));
  }
  if (extended) grid.append(fragment);
  else grid.replaceChildren(fragment);
  laidOut = view.paths;
}

function draw(element, path, size, hues) {
  const row = store.rows.get(path);
  const { kind, text, name, note } = captionOf(path);
  const source = `image/${row.key}/${size}?v=${store.state.decoding}-${store.state.missing}-${reconnections}`;
  const doubt = doubtAbout(path);
  const badge = doubt ? `Looks like ${doubt.label}` : row.split === "train" ? "" : "Test";
  const [selected, current] = [view.selected.has(path), view.cursor === path];
  const look = [source, kind, text, note, badge, hues.get(name), selected, current].join("\n");
  if (drawn.get(element) === look) return;
  drawn.set(element, look);

  const picture = $("img", element);
  if (picture.getAttribute("src") !== source) {
    picture.src = source;
    if (element === large) large.className = "loading"; // or the last picture stays, under this one's name
  }
  element.dataset.kind = kind;
  element.classList.toggle("doubted", Boolean(doubt));
  element.classList.toggle("current", current);
  element.style.setProperty("--hue", hues.get(name) ?? 0);
  if (element !== large) element.setAttribute("aria-selected", selected);
  $(".badge", element).textContent = badge;
  $(".caption", element).replaceChildren(
    Object.assign(document.createElement("span"), { textContent: text }),
  );
  $(".caption", element).dataset.note = note ?? "";
}

function captionOf(path) {
  const label = labelOf(path);
  const guess = suggestionFor(path);
  if (store.unsaved.has(path)) {
    return {
      kind: "unsaved",
      text: label || "No label",
      note: store.offline ? "not saved" : "saving",
    };
  }
  if (label) return { kind: "labelled", text: label, name: label };
  if (notes.skipped.has(path)) return { kind: "skipped", text: "Skipped" };
  if (!guess) return { kind: "blank", text: "No label" };
  return {
    kind: "suggested",
    text: `${guess.label}?`,
    name: guess.label,
    note: `${Math.floor(100 * guess.confidence)}%`,
  };
}
