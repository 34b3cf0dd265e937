// What the user might say next, as texts that the parser understands or as acts.

import { slotLabel } from "./format.js";

export const START_OVER = "Start over";

const MOST_DETAILS = 2;

const FEW = { text: "Show me a few", acts: [{ act: "list" }] };
const MORE = { text: "Show me more", acts: [{ act: "list" }] };
const COMPARE = { text: "Compare them", acts: [{ act: "compare" }] };

/** Each is {text}, or {text, acts} if it is to be sent as acts. */
export function suggestions(domain, reply, starters) {
  return choose(domain, reply, starters).map((text) => (typeof text === "string" ? { text } : text));
}

function choose(domain, reply, starters) {
  const said = new Set(reply.acts.map(({ act }) => act.split(".")[0]));
  const unseen = (reply.matches?.count ?? 0) - Math.max(reply.items.length, 1);
  if (reply.done) return [START_OVER];
  if (said.has("expl-conf") || said.has("confirm-domain")) return ["Yes", "No"];
  if (said.has("task")) return [...reply.option_labels, "Cancel"];
  if (reply.acts.some(({ act }) => act === "select.switch")) return reply.option_labels;
  if (reply.options.length) return [...new Set([...reply.option_labels, "I don't mind"])];
  if (said.has("welcomemsg")) return [...starters, "Help"];
  if (said.has("item")) {
    const canCompare = reply.items.length > 1 && !said.has("comparison");
    return [canCompare && COMPARE, unseen > 0 && MORE, START_OVER].filter(Boolean);
  }
  if (said.has("matches")) return [FEW, START_OVER];
  // An item stays in the reply after the talk has moved on from it.
  if (reply.item && said.has("offer")) {
    const more = ["Anything else?", unseen > 1 && FEW, "Thanks, goodbye"];
    return [...tasks(domain), ...questions(domain, reply), ...more].filter(Boolean);
  }
  if (said.has("reqmore")) return ["Show me another", START_OVER, "No, thanks"];
  return [...waivers(domain, reply), "Help", START_OVER];
}

function tasks(domain) {
  return Object.entries(domain.tasks).map(([name, { label }]) => ({
    text: label[0].toUpperCase() + label.slice(1),
    acts: [{ act: "start", slots: [["task", name]] }],
  }));
}

function questions(domain, { item, acts }) {
  const stated = acts.flatMap(({ slots }) => slots.map(([slot]) => slot));
  return Object.entries(domain.slots)
    .filter(([name, { role }]) => role === "detail" && Object.hasOwn(item, name) && !stated.includes(name))
    .slice(0, MOST_DETAILS)
    .map(([, { label }]) => `${label}?`);
}

/** A way out of each constraint that has left nothing to offer. */
function waivers(domain, { acts }) {
  const blamed = acts
    .filter(({ act }) => act.startsWith("canthelp"))
    .flatMap(({ slots }) => slots.map(([slot]) => slot))
    .filter((slot) => slot !== "name" && slot !== "slot");
  return [...new Set(blamed)].map((slot) => ({
    text: `${slotLabel(domain, slot)}: don't mind`,
    acts: [{ act: "inform", slots: [[slot, "dontcare"]] }],
  }));
}
