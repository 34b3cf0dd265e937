// Shows one turn of a conversation at a time.

import { byId, element, fill } from "./dom.js";
import { domainOf } from "./domains.js";
import { panels } from "./panels.js";

const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };
const UNEXPLAINED = "This reply came from a retry. The service keeps a reply, but not what led to it.";

export class Inspector {
  #turn = 0;
  #turns = 0;

  constructor({ onInspect }) {
    const step = (by) => {
      const turn = this.#turn + by;
      if (turn >= 1 && turn <= this.#turns) onInspect(turn, false);
    };
    byId("earlier").addEventListener("click", () => step(-1));
    byId("later").addEventListener("click", () => step(1));
    document.addEventListener("keydown", (event) => {
      const isTaken = event.altKey || event.metaKey || event.target.matches("input, select");
      if (event.key in ARROWS && !isTaken) step(ARROWS[event.key]);
    });
  }

  /** Turn 0 is the greeting, which has nothing to show. */
  show({ domain, turns }, turn) {
    [this.#turn, this.#turns] = [turn, turns.length];
    const { text, reply } = turns[turn - 1] ?? {};
    byId("turn-title").textContent = reply ? `Turn ${turn} of ${turns.length}` : "Inside a turn";
    byId("turn-text").textContent = reply ? `“${text}”` : "Say something, and see how the reply comes about.";
    // A disabled button would drop the keyboard's focus.
    byId("earlier").ariaDisabled = turn <= 1;
    byId("later").ariaDisabled = turn >= turns.length;
    const shown = domainOf(domain, reply ?? {});
    fill(byId("panels"), reply && !reply.belief ? element("p.panel", UNEXPLAINED) : panels(shown, reply));
  }

  focus() {
    byId("inspector").focus();
  }
}
