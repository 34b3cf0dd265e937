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
