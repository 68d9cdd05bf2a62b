// Small helpers for the document. Names from the list are only ever set as text, never as markup.

export const $ = (selector, parent = document) => parent.querySelector(selector);

export const fromTemplate = (id) => $(`#${id}`).content.firstElementChild.cloneNode(true);

export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Set an element's text only if it differs, which keeps a selection of it and spares screen readers. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Show a command so that its lines break between words, and not after an option's dashes. */
export function setCommand(element, command) {
  if (element.textContent === command) return;
  const word = (textContent) => Object.assign(document.createElement("span"), { textContent });
  element.replaceChildren(
    ...command.split(/( )/).map((part) => (part === " " ? part : word(part))),
  );
}

let noticeTimer;

/** Show a message for a few seconds. */
export function notify(text) {
  $("#notice").textContent = text;
  $("#notice").hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => ($("#notice").hidden = true), 4000);
}

/** Show a message until it is dismissed. */
export function warn(text) {
  $("#alert span").textContent = text;
  $("#alert").hidden = false;
}
