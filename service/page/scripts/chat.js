// The messages, the quick replies and the box to type in.

import { button, byId, element, fill, forScreenReaders } from "./dom.js";
import { domainOf, partsOf } from "./domains.js";
import { actsText, percent } from "./format.js";
import { itemCard, listCards } from "./items.js";
import { START_OVER, suggestions } from "./suggestions.js";
import { showWishes } from "./wishes.js";

const STUCK_NOTICE = "This is not getting anywhere. A frontend could hand over to a person now.";

const messages = byId("messages");
const input = byId("text");

export class Chat {
  #domain;
  #starters;
  #lastReply;
  #onCard;
  #onSay;
  #onInspect;
  #onStartOver;

  constructor({ onSay, onInspect, onStartOver }) {
    this.#onSay = onSay;
    this.#onInspect = onInspect;
    this.#onStartOver = onStartOver;
    byId("composer").addEventListener("submit", (event) => {
      event.preventDefault();
      const text = input.value.trim();
      if (!text) return;
      input.value = "";
      onSay({ text });
    });
  }

  open({ domain, greeting, starters, turns }) {
    this.#domain = domain;
    this.#starters = starters;
    this.#onCard = null;
    byId("about").textContent = partsOf(domain)
      .map(({ about, name, items }) => about || `${name}: ${items.toLocaleString("en")} items`)
      .join(" ");
    fill(messages, element("div.exchange"));
    this.addReply(greeting);
    for (const turn of turns) {
      this.addMessage(turn);
      this.addReply(turn.reply, turn.noise);
    }
  }

  addMessage({ text, result }) {
    const bubble = result
      ? element("p.notice.stand-in", text)
      : element("p.bubble.user", forScreenReaders("You: "), text);
    messages.append(element("div.exchange.waiting", bubble));
    this.pause();
  }

  /** Puts the last message back into the box, for editing. */
  takeBack(text) {
    messages.lastElementChild.remove();
    input.value ||= text;
    this.#resume();
  }

  addReply(reply, noise) {
    const exchange = messages.lastElementChild;
    const domain = domainOf(this.#domain, reply);
    const isList = reply.items.length > 0;
    const isNewItem = reply.acts.some(({ act }) => act === "offer") && JSON.stringify(reply.item) !== this.#onCard;
    if (isList || isNewItem) this.#onCard = isList ? null : JSON.stringify(reply.item);
    // "The second one" means the latest list's.
    if (isList) messages.querySelectorAll(".list button").forEach((earlier) => (earlier.disabled = true));
    if (isList || isNewItem) messages.querySelectorAll("details").forEach((earlier) => (earlier.open = false));
    fill(
      exchange,
      exchange.firstChild,
      reply.turn > 0 && this.#caption(reply, noise),
      element("p.bubble.system", forScreenReaders("askback: "), reply.text),
      reply.ignored.length > 0 && element("p.notice.ignored", `Not applied: ${reply.ignored.join("; ")}`),
      isNewItem && itemCard(domain, reply.item),
      isList && listCards(domain, reply, (message) => this.#sayIfIdle(message)),
      reply.stuck && element("p.notice.stuck", STUCK_NOTICE),
    );
    exchange.classList.remove("waiting");
    if (reply.turn) exchange.addEventListener("click", () => this.#onInspect(reply.turn, false));
    this.#lastReply = reply;
    showWishes(reply, (message) => this.#sayIfIdle(message));
    this.#resume();
  }

  highlight(turn) {
    [...messages.children].forEach((exchange, number) => {
      exchange.ariaCurrent = number === turn ? "true" : null;
    });
    // Unlike scrollIntoView, this leaves the page itself where it is.
    const exchange = messages.children[turn];
    const fits = exchange.offsetHeight <= messages.clientHeight;
    const top = (fits ? exchange : exchange.querySelector(".system")).offsetTop;
    const lowest = exchange.offsetTop + exchange.offsetHeight - messages.clientHeight;
    messages.scrollTop = Math.min(top, Math.max(messages.scrollTop, lowest));
  }

  /** Takes no messages until the next reply. Typing ahead still works. */
  pause() {
    byId("send").disabled = byId("suggestions").inert = true;
    messages.scrollTop = messages.scrollHeight;
  }

  #sayIfIdle(message) {
    if (!byId("send").disabled) this.#onSay(message);
  }

  #resume() {
    const quickReply = ({ text, acts }) =>
      button("button.chip", text, (event) => {
        // The button is about to go. After a tap, though, focus would raise the phone's keyboard.
        if (event.pointerType !== "touch") input.focus();
        // As a message, it could be misheard, or mean nothing to the policy.
        if (text === START_OVER) this.#onStartOver();
        else this.#onSay({ text, acts });
      });
    const domain = domainOf(this.#domain, this.#lastReply);
    fill(byId("suggestions"), suggestions(domain, this.#lastReply, this.#starters).map(quickReply));
    byId("send").disabled = byId("suggestions").inert = false;
    messages.scrollTop = messages.scrollHeight;
  }

  #caption({ turn, heard }, noise) {
    const label = [
      forScreenReaders(`Inspect turn ${turn}: `),
      noise > 0 && element("span.badge.noisy", `noise ${percent(noise)}`),
      element("code", heard ? actsText(heard[0]?.acts ?? []) : "sent again"),
    ];
    return button("button.caption", label, () => this.#onInspect(turn, true));
  }
}
