// Says what went wrong, and offers the way on.

import { button, byId, element, fill } from "./dom.js";

export const clearProblem = () => fill(byId("problem"));

export function showProblem(message, remedy, onRemedy) {
  const apply = () => {
    byId("text").focus();
    onRemedy();
  };
  const remedyButton = remedy && button("button", remedy, apply);
  fill(byId("problem"), element("div.notice.problem", element("p", message), remedyButton));
  remedyButton?.focus();
}
