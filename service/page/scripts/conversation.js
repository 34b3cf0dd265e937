// One session, and its turns so far.

import { call, LOST_SESSION } from "./api.js";
import { starters } from "./starters.js";

export class Conversation {
  /** Each is {text, noise, reply}. The service keeps no history, so this is the only copy. */
  turns = [];
  /** The {text, acts, result, noise} that awaits its reply. */
  pending = null;

  static async start(domain, policy) {
    const greeting = await call("sessions", { domain: domain.name, policy });
    return new Conversation({ domain, policy, greeting, starters: await starters(domain, greeting.text) });
  }

  /** From a conversation's JSON. Null if the session is gone, or went on in another tab. */
  static async resume(saved, domain) {
    try {
      const { turn } = await call(`sessions/${saved.greeting.session}`);
      const missed = turn - saved.turns.length;
      return missed === 0 || (missed === 1 && saved.pending) ? new Conversation({ ...saved, domain }) : null;
    } catch (error) {
      if (LOST_SESSION.includes(error.status)) return null;
      throw error;
    }
  }

  constructor(fields) {
    Object.assign(this, fields);
  }

  /** Safe to call again after a failure: the turn's number keeps it from being applied twice. */
  async sendPending() {
    const { text, acts, result, noise } = this.pending;
    const said = result ? { result } : acts ? { nbest: [{ acts }] } : { text, noise };
    const body = { domain: this.domain.name, policy: this.policy, ...said, turn: this.turns.length + 1 };
    const reply = await call(`sessions/${this.greeting.session}/turn?explain=true`, body);
    delete reply.features; // Never shown, and too long to store.
    this.turns.push({ ...this.pending, reply });
    this.pending = null;
    return this.turns.at(-1);
  }
}
