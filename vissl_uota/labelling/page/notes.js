// What the page knows beside the list: the classes' keys, and what was skipped or confirmed.
// It lasts as long as the browser's tab, through a reload too.

import { labelOf, store } from "./store.js";

const KEYS = [..."1234567890"];
const HUES = [255, 150, 55, 330, 200, 95, 20, 295, 175, 125];
const stored = JSON.parse(sessionStorage.getItem(location.pathname)) ?? {};

export const notes = {
  classes: stored.classes ?? [], // {name, key, hue}. A class keeps its key while others come and go.
  skipped: new Set(stored.skipped),
  confirmed: new Map(stored.confirmed), // by path: the label that the user stands by
};

addEventListener("pagehide", () => {
  const kept = {
    classes: notes.classes,
    skipped: [...notes.skipped],
    confirmed: [...notes.confirmed],
  };
  sessionStorage.setItem(location.pathname, JSON.stringify(kept));
});

export const classNamed = (name) => notes.classes.find((each) => each.name === name);

export function addClass(name) {
  if (classNamed(name)) return;
  const free = KEYS.filter((key) => !notes.classes.some((each) => each.key === key));
  const key = free.includes(name) ? name : (free[0] ?? ""); // a class called 3 has the key 3
  const hue = HUES[KEYS.indexOf(key)] ?? (notes.classes.length * 137) % 360;
  notes.classes.push({ name, key, hue });
}

export function removeClass(name) {
  notes.classes = notes.classes.filter((each) => each.name !== name);
}

/** Give a class another name. It keeps its key, unless it merges into a class that exists. */
export function renameClass(name, newName) {
  if (name === newName || !classNamed(name)) return;
  if (classNamed(newName)) removeClass(name);
  else classNamed(name).name = newName;
}

/** Return the number of images by label, "" for none, and add the classes that are new in the file. */
export function countClasses() {
  const counts = new Map();
  for (const path of store.rows.keys())
    counts.set(labelOf(path), (counts.get(labelOf(path)) ?? 0) + 1);
  const known = new Set(["", ...notes.classes.map((each) => each.name)]);
  const saved = [...store.rows.values()].filter((row) => !store.unsaved.has(row.path));
  const fresh = [...new Set(saved.map((row) => row.label))].filter((name) => !known.has(name));
  fresh.sort((a, b) => a.localeCompare(b, "en", { numeric: true })).forEach(addClass);
  return counts;
}

export const isWaiting = (path) => !labelOf(path) && !notes.skipped.has(path);

/** Return a guess only if its class still exists, since advice may be older than a renaming. */
const ofKnownClass = (guess) => (guess && classNamed(guess.label) ? guess : undefined);

export const suggestionFor = (path) =>
  isWaiting(path) ? ofKnownClass(store.suggestions.get(path)) : undefined;

/** Return the likelier class of an image whose label looks wrong and has not been confirmed. */
export function doubtAbout(path) {
  const guess = ofKnownClass(store.suspects.get(path));
  const label = labelOf(path);
  return guess && label && label !== guess.label && notes.confirmed.get(path) !== label
    ? guess
    : undefined;
}
