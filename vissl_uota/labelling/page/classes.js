// The classes in the sidebar: their list, the field that finds or adds one, and renaming.

import * as actions from "./actions.js";
import { $, counted, fromTemplate, setText } from "./dom.js";
import { classNamed, notes, removeClass } from "./notes.js";
import { labelOf, Refusal, request, store } from "./store.js";
import { openView } from "./view.js";

const MOST_MATCHES = 8;
const field = $("#class-name");
const dialog = $("#rename");
let matches = []; // {name, isNew}
let chosen = 0;
let renaming = null; // {name, merging}, where `merging` is the class that the user was asked about

export function drawClasses(counts) {
  const list = $("#classes");
  const most = Math.max(1, ...notes.classes.map((each) => counts.get(each.name) ?? 0));
  while (list.children.length > notes.classes.length) list.lastElementChild.remove();
  while (list.children.length < notes.classes.length) list.append(fromTemplate("class"));
  notes.classes.forEach(({ name, key, hue }, index) => {
    const item = list.children[index];
    const count = counts.get(name) ?? 0;
    item.dataset.name = name;
    item.style.setProperty("--hue", hue);
    item.style.setProperty("--share", count / most);
    setText($("kbd", item), key);
    setText($(".assign span", item), name);
    setText($(".count", item), count.toLocaleString("en"));
    $(".assign", item).title = `Label the selected images as ${name}`;
    $(".count", item).title = $(".count", item).ariaLabel =
      `Show the ${counted(count, "image")} of ${name}`;
    $(".remove", item).hidden = count > 0;
  });
  const learnt = new Map(); // test images teach nothing
  for (const { path, split } of store.rows.values())
    if (split === "train") learnt.set(labelOf(path), (learnt.get(labelOf(path)) ?? 0) + 1);
  const unlearnt = notes.classes.find(({ name }) => counts.get(name) && !learnt.has(name));
  const lone = notes.classes.filter((each) => learnt.get(each.name) === 1);
  let hint = "";
  if (!notes.classes.length)
    hint = "Select images of one kind, type a name for it, and press Enter.";
  else if (unlearnt) hint = `${unlearnt.name} has only test images so far, so it is not learnt.`;
  else if (lone.length) {
    const which = lone.length === 1 ? `${lone[0].name} has` : `${lone.length} classes have`;
    hint = `${which} only one image to learn from. A few more would help.`;
  }
  setText($("#class-hint"), hint);
}

/** `act(action)` returns a listener that does the action, and then draws the page. */
export function listenToClasses(act) {
  $("#classes").addEventListener(
    "click",
    act((event) => {
      const button = event.target.closest("button")?.classList;
      const name = event.target.closest("li")?.dataset.name;
      if (button?.contains("assign")) actions.assign(name);
      if (button?.contains("count")) openView("class", name);
      if (button?.contains("remove")) removeClass(name);
      if (button?.contains("rename")) askForName(name);
    }),
  );

  field.addEventListener("input", findMatches);
  field.addEventListener("blur", () => {
    field.value = "";
    findMatches();
  });
  field.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (event.key === "Escape") $("#grid").focus();
    if (event.key === "Enter") act(() => choose(matches[chosen]))(event);
    if (!step || !matches.length) return;
    event.preventDefault();
    chosen = (chosen + step + matches.length) % matches.length;
    drawMatches();
  });
  $("#matches").addEventListener("mousedown", (event) => event.preventDefault()); // the field keeps the focus
  $("#matches").addEventListener(
    "click",
    act((event) => choose(event.target.closest("li")?.match)),
  );

  $("input", dialog).addEventListener("input", () => offerRename(null));
  $("form", dialog).addEventListener("submit", async (event) => {
    event.preventDefault();
    await submitName();
    act(() => {})(event);
  });
}

function findMatches() {
  const typed = field.value.trim().replace(/\s+/g, " ");
  const lower = typed.toLowerCase();
  const rank = (name) => {
    const own = name.toLowerCase();
    return [name === typed, own === lower, own.startsWith(lower), own.includes(lower)].indexOf(
      true,
    );
  };
  const names = typed
    ? notes.classes.map((each) => each.name).filter((name) => rank(name) >= 0)
    : [];
  matches = names
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MOST_MATCHES)
    .map((name) => ({ name }));
  if (typed && !classNamed(typed)) {
    // "ripe" is more likely a new class than a way to find "unripe".
    const place = matches.filter((each) => rank(each.name) < 3).length;
    matches.splice(place, 0, { name: typed, isNew: true });
  }
  chosen = 0;
  drawMatches();
}

function drawMatches() {
  const items = matches.map((match, index) => {
    const textContent = match.isNew ? `New class “${match.name}”` : match.name;
    const item = Object.assign(document.createElement("li"), {
      id: `match-${index}`,
      match,
      textContent,
    });
    item.setAttribute("role", "option");
    item.setAttribute("aria-selected", index === chosen);
    return item;
  });
  $("#matches").replaceChildren(...items);
  $("#matches").hidden = !items.length;
  field.setAttribute("aria-expanded", items.length > 0);
  field.setAttribute("aria-activedescendant", items[chosen]?.id ?? "");
}

function choose(match) {
  if (match?.isNew) actions.createClass(match.name);
  else if (match) actions.assign(match.name);
  $("#grid").focus();
}

function askForName(name) {
  renaming = { name };
  $("h2", dialog).textContent = `Rename “${name}”`;
  $("input", dialog).value = name;
  offerRename(null);
  dialog.showModal();
  $("input", dialog).select();
}

function offerRename(merging, message = "") {
  renaming.merging = merging;
  $("p", dialog).textContent = message;
  $(".primary", dialog).textContent = merging ? "Merge" : "Rename";
}

async function submitName() {
  const replacing = actions.pathsOf(renaming.name);
  let name;
  try {
    ({ name } = await request("class-name", { name: $("input", dialog).value, replacing }));
  } catch (problem) {
    return offerRename(
      null,
      problem instanceof Refusal ? problem.message : "The server does not answer.",
    );
  }
  if (!dialog.open) return;
  if (name !== renaming.name && classNamed(name) && renaming.merging !== name) {
    const images = counted(replacing.length, "image");
    return offerRename(
      name,
      `“${name}” exists already. Merge the ${images} of “${renaming.name}” into it?`,
    );
  }
  if (name !== renaming.name) actions.rename(renaming.name, name);
  dialog.close();
}
