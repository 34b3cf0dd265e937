// One domain, or all of the served ones as one conversation.

const MOST_TOGETHER = 8;

/** The choices of the picker. */
export function withAllTogether(domains) {
  if (domains.length < 2 || domains.length > MOST_TOGETHER) return domains;
  return [...domains, { name: domains.map(({ name }) => name).join(","), parts: domains }];
}

export const partsOf = (domain) => domain.parts ?? [domain];

/** The one that a reply, or a call, belongs to. */
export const domainOf = (domain, { domain: name }) =>
  partsOf(domain).find((part) => part.name === name) ?? partsOf(domain)[0];

/** The page answers a call itself, unless the service has a backend for it. */
export function standIn(domain, { call }) {
  if (!call || domainOf(domain, call).tasks[call.task]?.has_url !== false) return null;
  const text = "This page stands in for your backend, and says yes. Nothing real is done.";
  return { text, result: { id: call.id, ok: true, facts: { reference: "DEMO" } } };
}
