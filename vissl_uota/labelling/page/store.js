// The list as the server has it, and the changes that are on their way there.
//
// One loop makes the requests, one after another. So changes are saved in the order in which they
// were made, and an old answer never replaces a newer one.

import { counted, warn } from "./dom.js";

const POLL_MILLISECONDS = 700;
const PATIENCE_MILLISECONDS = 20000;

export const store = {
  state: null, // the server's last answer
  rows: new Map(), // by path: {key, path, label, split}, with the label that is on disk
  unsaved: new Map(), // by path: the label that is not on disk yet
  suggestions: new Map(), // by path: {label, confidence}
  suspects: new Map(), // the same, most suspect first
  lost: false, // whether a change was refused, and the user has not dismissed the message
  offline: false,
  unreadable: "", // why the list cannot be read at present
  onChange: () => {},
};

const queue = [];
let wake = () => {};

/** The server has answered, and says no. */
export class Refusal extends Error {}

export const labelOf = (path) => store.unsaved.get(path) ?? store.rows.get(path)?.label ?? "";

export async function request(address, body) {
  const options = { priority: "high", signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) };
  if (body) {
    options.method = "POST";
    options.headers = { "Content-Type": "application/json" };
    options.body = JSON.stringify(body);
  }
  const response = await fetch(address, options);
  if (response.status === 403) throw new Error("Another server has taken the port.");
  if (!response.ok) throw new Refusal(await response.text());
  return response.status === 204 ? null : response.json();
}

/**
 * Queue changes, each [path, old, new]. Return the edit, whose `made` holds, once it is sent, those
 * that were saved. An edit that `reverses` another leaves alone what that one did not change.
 */
export function save(changes, reverses = null) {
  const edit = { changes, reverses, alone: Boolean(reverses), made: null };
  queue.push(edit);
  collectUnsaved();
  wake();
  return edit;
}

/** Ask for the server's state now. */
export const refresh = () => wake();

export async function keepInStep() {
  for (;;) {
    try {
      await (queue.length ? send(nextEdits()) : poll());
      store.offline = false;
    } catch {
      store.offline = true; // the edit stays queued, since a tunnel may come back
    }
    store.onChange();
    if (store.offline || !queue.length) {
      await new Promise((resolve) => {
        wake = resolve;
        setTimeout(resolve, POLL_MILLISECONDS);
      });
    }
  }
}

/** Return the first queued edits that can share a request, so that saving keeps up with the keys. */
function nextEdits() {
  const edits = [];
  const paths = new Set();
  for (const edit of queue) {
    if (edit.alone || edit.changes.some(([path]) => paths.has(path))) break;
    for (const [path] of edit.changes) paths.add(path);
    edits.push(edit);
  }
  return edits.length ? edits : [queue[0]];
}

async function send(edits) {
  const restored = edits[0].reverses?.made.map(([path, old, label]) => [path, label, old]);
  const changes = restored ?? edits.flatMap((edit) => edit.changes);
  let made = [];
  try {
    if (changes.length)
      ({ made } = await request("labels", { changes, restoring: Boolean(restored) }));
    for (const [path, , label] of made) {
      if (store.rows.has(path)) store.rows.get(path).label = label;
    }
    store.state.version = ""; // the file may return to the bytes that it had
    if (made.length < changes.length) await reportConflicts(changes, made);
  } catch (problem) {
    if (!(problem instanceof Refusal)) throw problem;
    if (edits.length > 1) return edits.forEach((edit) => (edit.alone = true)); // only one may be at fault
    warnOfLoss(`Not saved: ${counted(changes.length, "label")}. ${problem.message}`);
  }
  for (const edit of queue.splice(0, edits.length)) {
    const own = new Set(edit.changes.map(([path]) => path));
    edit.made = made.filter(([path]) => own.has(path));
  }
  collectUnsaved();
}

function warnOfLoss(text) {
  store.lost = true;
  warn(text);
}

async function reportConflicts(changes, made) {
  await poll();
  const saved = new Set(made.map(([path]) => path));
  const lost = changes.filter(
    ([path, , label]) => !saved.has(path) && store.rows.get(path)?.label !== label,
  );
  if (!lost.length) return;
  const others = lost.length > 1 ? ` and ${counted(lost.length - 1, "other image")}` : "";
  warnOfLoss(
    `Not saved: the label of ${lost[0][0]}${others} was changed elsewhere meanwhile. That edit is kept.`,
  );
}

async function poll() {
  try {
    const state = await request(store.state ? `state?since=${store.state.version}` : "state");
    store.unreadable = "";
    if (state) adopt(state);
  } catch (problem) {
    if (!(problem instanceof Refusal)) throw problem;
    store.unreadable = problem.message;
  }
}

function adopt(state) {
  const guesses = (found = []) =>
    new Map(found.map(([path, label, confidence]) => [path, { label, confidence }]));
  store.state = state;
  store.rows = new Map(
    state.rows.map(([key, path, label, split]) => [path, { key, path, label, split }]),
  );
  store.suggestions = guesses(state.advice?.suggestions);
  store.suspects = guesses(state.advice?.suspects);
}

function collectUnsaved() {
  store.unsaved = new Map(
    queue.flatMap((edit) => edit.changes.map(([path, , label]) => [path, label])),
  );
}
