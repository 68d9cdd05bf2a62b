// The text around the grid: progress, saving, the views, the buttons, accuracy and the next steps.

import { history, offerFor } from "./actions.js";
import { $, counted, setCommand, setText } from "./dom.js";
import { doubtAbout, isWaiting } from "./notes.js";
import { labelOf, store } from "./store.js";
import { BELONGS, canRegroup, selection, view } from "./view.js";

const ACTIVITIES = { opening: "opening the model", advising: "updating", picking: "picking" };
const EMPTY = {
  blank: "Every image has a label.",
  suspects: "No label looks wrong.",
  test: "There are no test images. They are drawn at random, and give a fair measure of accuracy.",
  class: "No image has this label.",
};

export function drawConnection() {
  const unsaved = store.unsaved.size;
  let outage =
    store.unreadable && `${store.unreadable} The page goes on once the list can be read.`;
  if (store.offline) {
    const fate = unsaved
      ? `Not saved: ${counted(unsaved, "label")}.`
      : "The labels shown are saved.";
    outage = `The server does not answer. ${fate} To go on, run vissl-uota label again and open its new address.`;
  }
  setText($("#outage"), outage);
  $("#outage").hidden = !outage;
  document.body.classList.toggle("offline", store.offline);

  let status = unsaved ? "Saving…" : "✓ Saved";
  if (store.lost || (store.offline && unsaved)) status = "✕ Not saved";
  else if (outage) status = store.offline ? "✕ Disconnected" : "✕ Unreadable";
  setText($("#saving"), status);
  $("#saving").classList.toggle("bad", store.lost || Boolean(outage));
}

export function drawPanels(counts) {
  const paths = [...store.rows.keys()];
  const labelled = paths.length - (counts.get("") ?? 0);
  document.title = `${store.state.name} · Label images`;
  setText($("#name"), store.state.name);
  setText(
    $("#done"),
    `${labelled.toLocaleString("en")} of ${paths.length.toLocaleString("en")} labelled`,
  );
  Object.assign($("#progress"), { max: paths.length, value: labelled });
  $("#undo").disabled = !history.undo.length;
  $("#redo").disabled = !history.redo.length;
  drawViews(paths);
  drawButtons(paths);
  drawAdvice(paths);
}

function drawViews(paths) {
  for (const button of document.querySelectorAll("[data-view]")) {
    setText($("b", button), paths.filter(BELONGS[button.dataset.view]).length.toLocaleString("en"));
    button.setAttribute("aria-current", button.dataset.view === view.name);
  }
  $("[data-view=suspects] b").hidden = !store.state.advice;
  $("#class-view").hidden = view.name !== "class";
  setText($("#class-view"), view.className);
  $("#regroup").hidden = !canRegroup();
  $("#empty").hidden = view.paths.length > 0;
  const unchecked = view.name === "suspects" && !store.state.advice;
  setText($("#empty"), unchecked ? "The labels have not been checked." : (EMPTY[view.name] ?? ""));
}

function drawButtons(paths) {
  const selected = selection();
  const offers = selected.map(offerFor).filter(Boolean);
  const reviewing = view.name === "suspects";
  let accept = offers.length ? `Accept ${counted(offers.length, "suggestion")}` : "Accept";
  if (offers.length === 1) accept = `${reviewing ? "Change to" : "Accept"} ${offers[0]}`;
  let hint = "Click or drag to select images";
  if (!paths.some(isWaiting) && store.state.advice)
    hint = "This round is done. Pick more images, or make the classifier.";
  setText($("#selected"), selected.length ? `${counted(selected.length, "image")} selected` : hint);
  setText($("#accept span"), accept);
  setText(
    $("#skip span"),
    reviewing || (selected.some(doubtAbout) && selected.every(labelOf)) ? "Keep the label" : "Skip",
  );
  setText($("#enlarge span"), view.large ? "Back" : "Enlarge");
  $("#accept").disabled = !offers.length;
  $("#skip").disabled = $("#enlarge").disabled = !selected.length;
  $("#clear").disabled = selected.every(isWaiting);
}

function drawAdvice(paths) {
  const { activity, advice, problem, nextCommand, pickCommand } = store.state;
  $("#no-advice").hidden = !problem;
  for (const section of document.querySelectorAll(".advised")) section.hidden = Boolean(problem);
  setText($("#problem"), problem);
  setCommand($("#pick-command"), pickCommand);
  setCommand($("#next-command"), nextCommand);
  setText($("#activity"), ACTIVITIES[activity] ?? "");

  const accuracy = advice?.accuracy;
  const blankTests = paths.filter(
    (path) => store.rows.get(path).split === "val" && !labelOf(path),
  ).length;
  setText($("#accuracy b"), accuracy ? `${Math.round(accuracy.percent)}%` : "–");
  setText($("#accuracy span"), accuracy ? `± ${Math.round(accuracy.margin)}` : "");
  $("#accuracy").classList.toggle("unfair", Boolean(accuracy) && !accuracy.fair);
  setText($("#fairness"), explain(advice, blankTests));

  $("#add-test").disabled = $("#pick").disabled = !advice || activity === "picking";
  $("#pick").classList.toggle("primary", !paths.some(isWaiting));
  setText($("#pick"), activity === "picking" ? "Picking…" : "Pick more images");
}

function explain(advice, blankTests) {
  if (!advice) return "The model is reading the images. You can label meanwhile.";
  const { accuracy } = advice;
  const todo = blankTests ? ` ${counted(blankTests, "test image")} still to label.` : "";
  if (!accuracy) return "It appears once two classes have a few labels each.";
  if (accuracy.fair)
    return `Measured on ${counted(accuracy.images, "random test image")}, with a 95% interval.${todo}`;
  return `This is not a fair test: the ${counted(accuracy.images, "image")} behind it were chosen, not drawn at random.${todo}`;
}
