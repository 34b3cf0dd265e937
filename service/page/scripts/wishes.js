// The wishes in force, as chips that take them back.

import { button, byId, element, fill, forScreenReaders } from "./dom.js";

export const wishesOf = ({ matches }) => [...matches.query.conditions, matches.query.order].filter(Boolean);

/** A reply that came from a retry does not say what is in force, so the chips stay as they were. */
export function showWishes(reply, onSay) {
  if (reply.turn && !reply.matches) return;
  const chip = ({ text, drop }) => {
    const cross = element("span.cross", "×");
    cross.ariaHidden = "true";
    return button("button.chip.wish", [forScreenReaders("Remove "), text, cross], () => {
      onSay({ text: `Forget “${text}”`, acts: drop });
    });
  };
  fill(byId("wishes"), reply.turn > 0 && wishesOf(reply).map(chip));
}
