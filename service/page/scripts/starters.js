// Quick replies to a domain's greeting, which is free text and may ask anything.

import { call } from "./api.js";

const MOST_SLOTS = 4;
const MOST_ITEMS_TO_FETCH = 5000;

const words = (text) => ` ${text.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join(" ")} `;

/** Where `text` first has one of `phrases`, perhaps as a plural; Infinity if nowhere. */
function position(text, phrases) {
  const forms = phrases.flatMap((phrase) => ["", "s", "es"].map((ending) => words(phrase + ending)));
  return Math.min(...forms.map((form) => text.indexOf(form)).filter((index) => index >= 0));
}

/** The values that the greeting lists; or examples of the one slot that it asks for; or of several. */
export async function starters(domain, greeting) {
  if (domain.parts) return domain.parts.map(({ noun, name }) => (noun === "option" ? name : noun));
  const slots = await searchSlots(domain);
  const answers = (slot, values) => values.map((value) => `${slot.label}: ${value}`);

  const lists = slots.map((slot) => answers(slot, listed(slot, words(greeting))));
  const longest = lists.sort((a, b) => b.length - a.length)[0];
  if (longest?.length > 1) return longest;

  const question = words(greeting.split(/(?<=[.!?])\s/).filter((part) => part.includes("?")).join(" "));
  const asked = slots.filter(({ label, aliases = [] }) => position(question, [label, ...aliases]) < Infinity);
  if (asked.length === 1) return answers(asked[0], asked[0].examples);
  return (asked.length ? asked : slots).slice(0, MOST_SLOTS).flatMap((slot) => answers(slot, [slot.examples[0]]));
}

function listed({ values, synonyms }, text) {
  return values
    .map((value) => [value, position(text, [value, ...(synonyms.get(value) ?? [])])])
    .filter(([, index]) => index < Infinity)
    .sort(([, a], [, b]) => a - b)
    .map(([value]) => value);
}

/** Of a catalogue too large to fetch, only the example values are known. */
async function searchSlots(domain) {
  const whole = domain.items <= MOST_ITEMS_TO_FETCH ? await call(`domains/${encodeURIComponent(domain.name)}`) : null;
  return Object.entries(domain.slots)
    .filter(([, { role, examples }]) => role === "search" && examples.length)
    .map(([name, { label, examples }]) => {
      const { aliases, synonyms = {} } = whole?.description.slots[name] ?? {};
      const held = whole?.items.flatMap((item) => (Object.hasOwn(item, name) ? item[name] : [])) ?? examples;
      return { label, examples, aliases, values: [...new Set(held)], synonyms: new Map(Object.entries(synonyms)) };
    });
}
