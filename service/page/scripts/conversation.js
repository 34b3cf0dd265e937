// One session, and its turns so far.

import { call } from "./api.js";

export class Conversation {
  /** Each is {text, reply}. */
  turns = [];

  static async start(domain, policy) {
    return new Conversation(domain, policy, await call("sessions", { domain: domain.name, policy }));
  }

  constructor(domain, policy, greeting) {
    this.domain = domain;
    this.policy = policy;
    this.greeting = greeting;
  }

  /** Safe to call again after a failure: the turn's number keeps it from being applied twice. */
  async say(text, noise) {
    const body = { domain: this.domain.name, policy: this.policy, text, noise, turn: this.turns.length + 1 };
    const reply = await call(`sessions/${this.greeting.session}/turn?explain=true`, body);
    this.turns.push({ text, reply });
    return reply;
  }
}
