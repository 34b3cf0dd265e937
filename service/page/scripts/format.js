// Acts, values and numbers as text.

export const percent = (share) => `${Math.round(share * 100)}%`;

export const valueText = (value) => (value === "dontcare" ? "any" : [value ?? []].flat().join(", "));

/** A slot may be missing if the domain was edited after the page read it. */
export const slotLabel = (domain, slot) => domain.slots[slot]?.label ?? slot;

export function actsText(acts) {
  const pairText = ([slot, value]) => (slot === "slot" ? value : `${slot}=${value}`);
  const written = acts.map(({ act, slots }) => `${act}(${slots.map(pairText).join(", ")})`);
  return written.join(" ") || "nothing understood";
}

/** A fact, with its slot's unit if it is a bare number. */
export function factText(domain, slot, value) {
  const [text, unit] = [valueText(value), domain.slots[slot]?.unit];
  if (!unit || !/^[\d.,-]+$/.test(text) || slotLabel(domain, slot) === unit) return text;
  return /\p{Sc}/u.test(unit) ? unit + text : `${text} ${unit}`;
}
