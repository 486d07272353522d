// Builds elements. Strings only ever become text, so nothing that a user typed can be markup.

import { t } from "./words.js";

const SVG = "http://www.w3.org/2000/svg";

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export const h = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS(SVG, tag), attributes, children);

export const byId = (id) => document.getElementById(id);

export const button = (label, onclick, attributes) =>
  h("button", { type: "button", onclick, "data-key": label, ...attributes }, label);

export const row = (...children) => h("div", { class: "row" }, children);

export const drawing = (name, alt = "") =>
  h("img", { src: `/_page/static/drawings/${name}.svg`, alt, class: "drawing" });

const painted = new WeakMap();

/** Redraws only when `about` has changed, and leaves the keyboard's focus where it was. */
export function paint(element, about, build) {
  const key = JSON.stringify([document.documentElement.lang, about]);
  if (painted.get(element) === key) return;
  painted.set(element, key);
  const focused = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...present([build()]));
  if (focused) element.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus();
}

/** One of a few, as radio buttons. `options` is a list of [value, label]. */
export function choice(legend, options, chosen, choose) {
  const radios = options.map(([value, label]) =>
    h("label", {},
      h("input", {
        type: "radio",
        name: legend,
        checked: value === chosen,
        "data-key": `${legend} ${label}`,
        onchange: () => choose(value),
      }),
      h("span", {}, label)));
  return h("fieldset", { class: "choice" }, h("legend", {}, legend), radios);
}

export function tick(label, checked, toggle) {
  const onchange = (event) => toggle(event.target.checked);
  const box = h("input", { type: "checkbox", checked, onchange, "data-key": label });
  return h("label", { class: "tick" }, box, label);
}

export function openDialog(title, ...children) {
  const dialog = byId("dialog");
  const close = button("×", closeDialog, { class: "close", "aria-label": t("close") });
  const heading = h("h2", { id: "dialog-title" }, title);
  dialog.replaceChildren(h("header", {}, heading, close), ...present(children));
  if (!dialog.open) dialog.showModal();
  else (dialog.querySelector("[autofocus]") ?? close).focus();
}

export const closeDialog = () => byId("dialog").close();

let toastTimer;

export function toast(text) {
  const dialog = byId("dialog");
  const element = byId("toast") ?? h("p", { id: "toast", role: "alert" });
  // An open dialog covers, and silences, all that is outside it.
  (dialog.open ? dialog : document.body).append(element);
  Object.assign(element, { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), 9000);
}
