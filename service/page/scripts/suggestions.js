// What the user might say next, as texts that the parser understands.

import { slotLabel } from "./format.js";

const MOST_STARTERS = 4;
const MOST_DETAILS = 2;

const slotsWithRole = (domain, role) =>
  Object.entries(domain.slots).filter(([, slot]) => slot.role === role);

export function suggestions(domain, reply) {
  const said = new Set(reply.acts.map(({ act }) => act));
  if (reply.done) return ["Start over"];
  if (said.has("expl-conf") || said.has("confirm-domain")) return ["Yes", "No"];
  if (reply.options.length) return [...new Set([...reply.option_labels, "I don't mind"])];
  if (said.has("welcomemsg")) return [...starters(domain), "Help"];
  if (reply.item) return [...questions(domain, reply), "Anything else?", "Thanks, goodbye"];
  if (said.has("reqmore")) return ["Show me another", "Start over", "No, thanks"];
  return [...waivers(domain, reply), "Help", "Start over"];
}

function starters(domain) {
  return slotsWithRole(domain, "search")
    .filter(([, { examples }]) => examples.length)
    .slice(0, MOST_STARTERS)
    .map(([, { label, examples }]) => `${label}: ${examples[0]}`);
}

function questions(domain, { item, acts }) {
  const stated = acts.flatMap(({ slots }) => slots.map(([slot]) => slot));
  return slotsWithRole(domain, "detail")
    .filter(([name]) => Object.hasOwn(item, name) && !stated.includes(name))
    .slice(0, MOST_DETAILS)
    .map(([, { label }]) => `${label}?`);
}

/** A way out of each constraint that has left nothing to offer. */
function waivers(domain, { acts }) {
  return acts
    .filter(({ act }) => act === "canthelp")
    .flatMap(({ slots }) => slots.filter(([slot]) => slot !== "name"))
    .map(([slot]) => `${slotLabel(domain, slot)}: don't mind`);
}
