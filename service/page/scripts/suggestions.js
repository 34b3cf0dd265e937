// What the user might say next, as texts that the parser understands.

import { slotLabel } from "./format.js";

export const START_OVER = "Start over";

const MOST_DETAILS = 2;

export function suggestions(domain, reply, starters) {
  const said = new Set(reply.acts.map(({ act }) => act));
  if (reply.done) return [START_OVER];
  if (said.has("expl-conf") || said.has("confirm-domain")) return ["Yes", "No"];
  if (reply.options.length) return [...new Set([...reply.option_labels, "I don't mind"])];
  if (said.has("welcomemsg")) return [...starters, "Help"];
  if (reply.item) return [...questions(domain, reply), "Anything else?", "Thanks, goodbye"];
  if (said.has("reqmore")) return ["Show me another", START_OVER, "No, thanks"];
  return [...waivers(domain, reply), "Help", START_OVER];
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
  return acts
    .filter(({ act }) => act === "canthelp")
    .flatMap(({ slots }) => slots.filter(([slot]) => slot !== "name"))
    .map(([slot]) => `${slotLabel(domain, slot)}: don't mind`);
}
