// The first screen, and how to lay and play each game.

import { button, drawing, h, openDialog, row } from "./dom.js";
import { enterByHand } from "./entry.js";
import { cameraButtons } from "./stage.js";
import { t } from "./words.js";

const holders = () =>
  h("div", { class: "thirds" },
    ["lamp", "glass", "laptop"].map((name) =>
      h("figure", {}, drawing(name), h("figcaption", {}, h("strong", {}, t(`hold_${name}`)), t(`hold_${name}_text`)))));

export const welcome = () => [
  h("h2", {}, t("welcome")),
  h("p", {}, t("welcome_text")),
  holders(),
  row(cameraButtons(), button(t("by_hand"), enterByHand)),
  h("p", { class: "quiet" }, t("welcome_more")),
];

export function openHelp() {
  const games = ["klondike", "pyramid"].map((game) =>
    h("section", {}, h("h3", {}, t(game)), drawing(game, t(`${game}_drawing`)),
      h("p", {}, t(`${game}_lay`)), h("p", {}, t(`${game}_play`))));
  openDialog(t("help"), h("div", { class: "halves" }, games), h("h3", {}, t("camera")), holders(), h("p", {}, t("help_keys")));
}
