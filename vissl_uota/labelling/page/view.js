// Which images are shown, in which order, and which of them are selected.
//
// An image keeps its place until the user chooses a view: one that no longer belongs there stays,
// and one that newly does is added at the end.

import { doubtAbout, notes } from "./notes.js";
import { labelOf, store } from "./store.js";

export const view = {
  name: "", // a key of BELONGS
  className: "", // in the view "class"
  paths: [],
  selected: new Set(),
  cursor: null, // the image that the arrow keys move from
  anchor: null, // the image where a range begins
  large: false,
};

export const BELONGS = {
  all: () => true,
  blank: (path) => !labelOf(path),
  suspects: (path) => Boolean(doubtAbout(path)),
  test: (path) => store.rows.get(path).split !== "train",
  class: (path) => labelOf(path) === view.className,
};

export function openView(name, className = "") {
  Object.assign(view, { name, className, paths: [], large: false });
  view.paths = arranged([...store.rows.keys()].filter(BELONGS[name]));
  // With nothing selected, a newcomer can name the classes before labelling any image.
  const ready = (name === "blank" || name === "suspects") && notes.classes.length;
  selectOnly(ready ? view.paths[0] : null);
}

/** Follow the list's rows. Those of a round wait until they can be shown in their order. */
export function updateView() {
  const shown = new Set(view.paths);
  const belongs = (path) => !shown.has(path) && BELONGS[view.name](path);
  const fresh = store.state.activity === "picking" ? [] : [...store.rows.keys()].filter(belongs);
  const kept = view.paths.filter((path) => store.rows.has(path));
  if (!fresh.length && kept.length === view.paths.length) return;
  view.paths = [...kept, ...arranged(fresh)];
  view.selected = new Set(kept.filter((path) => view.selected.has(path)));
  if (!store.rows.has(view.cursor)) selectOnly(null);
}

/** Return whether the advice would show the view's images in another order. */
export function canRegroup() {
  if (view.name === "suspects" || !store.state.advice) return false;
  return arranged(view.paths).some((path, index) => path !== view.paths[index]);
}

export function selectOnly(path) {
  view.cursor = view.anchor = path ?? null;
  view.selected = new Set(path ? [path] : []);
  if (!path) view.large = false;
}

export function selectUpTo(path) {
  view.anchor ??= path;
  const ends = [view.anchor, path].map((each) => view.paths.indexOf(each));
  view.selected = new Set(view.paths.slice(Math.min(...ends), Math.max(...ends) + 1));
  view.cursor = path;
}

export const selection = () => view.paths.filter((path) => view.selected.has(path));

/** Move the cursor by `steps` images, and with `extend` select all that lie on the way. */
export function move(steps, extend) {
  const index = view.cursor === null ? 0 : view.paths.indexOf(view.cursor) + steps;
  const path = view.paths[Math.max(0, Math.min(index, view.paths.length - 1))];
  if (path) (extend && !view.large ? selectUpTo : selectOnly)(path);
}

/** Select the next image that is `wanted` after the first selected one, going round at the end. */
export function advance(wanted, goRound) {
  const first = view.paths.findIndex((path) => view.selected.has(path));
  const ahead = [...view.paths.slice(first), ...(goRound ? view.paths.slice(0, first) : [])];
  selectOnly(ahead.find((path) => !view.selected.has(path) && wanted(path)));
}

function arranged(paths) {
  const order =
    view.name === "suspects" ? [...store.suspects.keys()] : (store.state.advice?.order ?? []);
  const places = new Map(order.map((path, place) => [path, place]));
  const placeOf = (path) => places.get(path) ?? order.length;
  return [...paths].sort((a, b) => placeOf(a) - placeOf(b));
}
