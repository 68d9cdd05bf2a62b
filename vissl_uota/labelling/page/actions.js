// What the user can do to the selected images and to the classes, and undoing it.

import { counted, notify, warn } from "./dom.js";
import * as known from "./notes.js";
import { doubtAbout, isWaiting, notes, suggestionFor } from "./notes.js";
import { Refusal, labelOf, refresh, request, save, store } from "./store.js";
import { advance, selectOnly, selection, view } from "./view.js";

export const history = { undo: [], redo: [] };

/** Return the class that Enter gives an image. A label is replaced only where the user reviews them. */
export const offerFor = (path) =>
  (view.name === "suspects" ? doubtAbout(path) : suggestionFor(path))?.label;

export function assign(name) {
  relabel(selection(), () => name);
}

export function accept() {
  const paths = selection().filter(offerFor);
  if (paths.length) relabel(paths, offerFor);
}

export function clear() {
  const paths = selection().filter((path) => !isWaiting(path));
  if (paths.length) perform(paths, () => "");
}

/** Pass over the selected images. A blank one stays blank, and a label that looks wrong is confirmed. */
export function skip() {
  const paths = selection();
  if (paths.length) moveOnAfter(paths, () => perform(paths, labelOf, { skipping: true }));
}

/** Add a class, and give it to the selected images. The server may refuse or respell its name. */
export async function createClass(name) {
  known.addClass(name);
  if (view.selected.size) assign(name);
  try {
    known.renameClass(name, (await request("class-name", { name })).name);
  } catch (problem) {
    known.removeClass(name);
    if (problem instanceof Refusal) warn(problem.message);
  }
}

export const pathsOf = (name) => [...store.rows.keys()].filter((path) => labelOf(path) === name);

export function rename(name, newName) {
  const merging = Boolean(known.classNamed(newName));
  if (!perform(pathsOf(name), () => newName, { renaming: merging ? null : [name, newName] }))
    return;
  known.renameClass(name, newName);
  if (view.className === name) view.className = newName;
}

export const undo = () => reverse(history.undo, history.redo, "Undone");

export const redo = () => reverse(history.redo, history.undo, "Redone");

export async function pickRound(count, test) {
  try {
    await request("round", { count, test });
    refresh();
  } catch (problem) {
    if (problem instanceof Refusal) warn(problem.message);
  }
}

function relabel(paths, labelFor) {
  if (paths.length) moveOnAfter(paths, () => perform(paths, labelFor));
  else notify("Select some images first.");
}

/** Do something to `paths`, then select the next image of the kind that the user is working through. */
function moveOnAfter(paths, act) {
  const filling = paths.some((path) => !labelOf(path));
  if (!act()) return;
  if (view.name === "suspects") advance(doubtAbout, true);
  else advance(filling ? isWaiting : () => true, filling);
}

/** Give each of `paths` the label `labelFor(path)`, as one step of undo. Return whether it is taken on. */
function perform(paths, labelFor, { skipping = false, renaming = null } = {}) {
  if (store.offline) return false;
  const marks = marksOf(paths);
  const changes = paths.map((path) => [path, labelOf(path), labelFor(path)]);
  for (const [path, old, label] of changes) {
    if (skipping && !old) notes.skipped.add(path);
    else notes.skipped.delete(path);
    if (doubtAbout(path) && view.selected.has(path) && !renaming) notes.confirmed.set(path, label);
  }
  const edit = save(changes.filter(([, old, label]) => old !== label));
  history.undo.push({ paths, marks, edit, renaming });
  history.redo.length = 0;
  return true;
}

function reverse(from, to, verb) {
  if (store.offline || !from.length) return;
  const { paths, marks, edit, renaming } = from.pop();
  const changes = (edit.made ?? edit.changes).map(([path, old, label]) => [path, label, old]);
  const reversed = renaming && [renaming[1], renaming[0]];
  to.push({ paths, marks: marksOf(paths), edit: save(changes, edit), renaming: reversed });
  for (const [path, skipped, confirmed] of marks) {
    notes.skipped[skipped ? "add" : "delete"](path);
    notes.confirmed.set(path, confirmed);
  }
  if (reversed) {
    known.renameClass(...reversed);
    if (view.className === reversed[0]) view.className = reversed[1];
  } else {
    const affected = new Set(paths);
    const shown = view.paths.filter((path) => affected.has(path));
    selectOnly(shown[0]);
    if (!view.large) view.selected = new Set(shown);
  }
  notify(`${verb}: ${counted(paths.length, "image")}.`);
}

const marksOf = (paths) =>
  paths.map((path) => [path, notes.skipped.has(path), notes.confirmed.get(path)]);
