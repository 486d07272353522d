// Lets a phone be the camera, after saying which warnings to expect.

import { button, drawing, h, openDialog } from "./dom.js";
import { attempt } from "./server.js";
import { t } from "./words.js";

export function offerPhone() {
  const warnings = ["phone_network", "phone_firewall", "phone_certificate", "phone_private"];
  openDialog(
    t("use_phone"),
    drawing("glass"),
    h("ol", {}, warnings.map((key) => h("li", {}, t(key)))),
    button(t("phone_show"), showCode, { class: "main" }),
  );
}

async function showCode() {
  const answer = await attempt("phone");
  if (!answer) return;
  openDialog(
    t("phone_scan"),
    h("img", { src: answer.code, alt: t("phone_code"), class: "code" }),
    h("p", { class: "address" }, answer.address),
    h("p", {}, t("phone_certificate")),
  );
}
