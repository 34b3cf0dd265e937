// Catalogue items, as a card and as a row of a list.

import { element } from "./dom.js";
import { slotLabel, valueText } from "./format.js";

const isDetail = (domain, slot) => domain.slots[slot]?.role === "detail";
const factsOf = (item) => Object.entries(item).filter(([slot]) => slot !== "name");

export function itemCard(domain, item) {
  const facts = (selector, details) =>
    element(
      selector,
      factsOf(item)
        .filter(([slot]) => isDetail(domain, slot) === details)
        .map(([slot, value]) =>
          element("div", element("dt", slotLabel(domain, slot)), element("dd", valueText(value))),
        ),
    );
  const card = element("details", element("summary", item.name), facts("dl.tags", false), facts("dl.details", true));
  card.open = true;
  return element("article.card", card);
}

export function itemRow(domain, item, isOffered) {
  // A bare "yes" or "4" would mean nothing without its label.
  const summary = factsOf(item)
    .filter(([slot]) => !isDetail(domain, slot))
    .map(([slot, value]) => [slotLabel(domain, slot), valueText(value)])
    .map(([label, text]) => (/^(yes|no|true|false|[\d.]+)$/i.test(text) ? `${label}: ${text}` : text));
  return element(
    "li",
    element("span.name", item.name, isOffered && element("span.badge", "offered")),
    element("span.summary", summary.join(" · ")),
  );
}
