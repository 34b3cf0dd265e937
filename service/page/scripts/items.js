// Catalogue items, as a card, as a list of cards, and as a row.

import { button, element } from "./dom.js";
import { factText, slotLabel } from "./format.js";

const MOST_FACTS = 8;

const isDetail = (domain, slot) => domain.slots[slot]?.role === "detail";
const factsOf = (item) => Object.entries(item).filter(([slot]) => slot !== "name");

export function itemCard(domain, item) {
  const facts = (selector, details) =>
    element(
      selector,
      factsOf(item)
        .filter(([slot]) => isDetail(domain, slot) === details)
        .map(([slot, value]) =>
          element("div", element("dt", slotLabel(domain, slot)), element("dd", factText(domain, slot, value))),
        ),
    );
  const card = element("details", element("summary", item.name), facts("dl.tags", false), facts("dl.details", true));
  card.open = true;
  return element("article.card", card);
}

/** Each card has the facts that the reply states of any of them, and picks its item. */
export function listCards(domain, { items, acts }, onSay) {
  const stated = new Set(acts.filter(({ act }) => act === "item.inform").map(({ slots }) => slots[0][0]));
  const card = (item, index) => {
    const facts = factsOf(item).filter(([slot]) => stated.has(slot));
    const pick = { text: item.name, acts: [{ act: "pick", slots: [["position", `${index + 1}`]] }] };
    const label = [element("span.name", item.name), element("span.summary", summarise(domain, facts))];
    return element("li", button("button.card", label, () => onSay(pick)));
  };
  return element("ol.list", items.map(card));
}

export function itemRow(domain, item, isOffered) {
  const facts = factsOf(item).filter(([slot]) => !isDetail(domain, slot));
  return element(
    "li",
    element("span.name", item.name, isOffered && element("span.badge", "offered")),
    element("span.summary", summarise(domain, facts.slice(0, MOST_FACTS))),
  );
}

function summarise(domain, facts) {
  // A bare "yes" or "4" would mean nothing without its label.
  return facts
    .map(([slot, value]) => [slotLabel(domain, slot), factText(domain, slot, value)])
    .map(([label, text]) => (/^(yes|no|true|false|[\d.]+)$/i.test(text) ? `${label}: ${text}` : text))
    .join(" · ");
}
