// The four steps of a turn, drawn from an explained reply.

import { element } from "./dom.js";
import { actsText, percent, slotLabel, valueText } from "./format.js";
import { itemRow } from "./items.js";
import { wishesOf } from "./wishes.js";

const FAINTEST_BELIEF = 0.01;
const MOST_VALUES = 3;
const MOST_HYPOTHESES = 5;
const MOST_ITEMS = 5;
const SHORTEST_BAR = 0.04;

const STEPS = [
  ["Heard", "Scored guesses at what you meant.", heard],
  ["Belief", "What you probably want, after all turns so far.", belief],
  ["Matches", "What the catalogue has for that.", matches],
  ["Decision", "How the policy scored each thing it could do.", decision],
];

/** Without a reply, the panels only say what they are for. */
export function panels(domain, reply) {
  return STEPS.map(([title, purpose, draw]) =>
    element(`section.panel.${draw.name}`, element("h3", title), note(purpose), reply && draw(reply, domain)),
  );
}

const note = (text) => element("p.note", text);
const highestFirst = (scores) => Object.entries(scores).sort(([, a], [, b]) => b - a);

function bar(label, share, isLeading, figure = percent(share)) {
  const row = element(isLeading ? "li.bar.leading" : "li.bar", element("span", label), element("span.figure", figure));
  row.style.setProperty("--share", share);
  return row;
}

function heard(reply) {
  const guesses = reply.heard.length ? reply.heard : [{ acts: [], score: 1 }];
  const draw = ({ acts, score }, rank) => bar(element("code", actsText(acts)), score, rank === 0);
  return element("ul", guesses.slice(0, MOST_HYPOTHESES).map(draw));
}

function belief({ belief: { goals, requested, conditions } }, domain) {
  const likely = (scores) => highestFirst(scores).filter(([, p]) => p >= FAINTEST_BELIEF).slice(0, MOST_VALUES);
  const group = (title, scores, name) => {
    const bars = likely(scores).map(([value, p]) => bar(name(value), p, p > 0.5));
    return element("div", element("dt", title), element("dd", bars.length ? element("ul", bars) : note("not stated")));
  };
  const stated = new Map(Object.entries(goals));
  const slots = Object.entries(domain.slots)
    .map(([name, slot]) => ({ ...slot, scores: stated.get(name) ?? {} }))
    .filter(({ role, scores }) => role === "search" || likely(scores).length);
  return element(
    "dl",
    slots.map(({ label, scores }) => group(label, scores, valueText)),
    likely(conditions).length > 0 && group("conditions", conditions, (acts) => element("code", acts)),
    likely(requested).length > 0 && group("asked for", requested, (slot) => slotLabel(domain, slot)),
  );
}

function matches(reply, domain) {
  const { matches: { count, items }, item, acts } = reply;
  const said = (kind) => acts.some(({ act }) => act.split(".")[0] === kind);
  const wishes = wishesOf(reply).map(({ text }) => element("div", element("dd", text)));
  const offered = said("offer") && item;
  const isOffered = (item) => JSON.stringify(item) === JSON.stringify(offered);
  const others = items.filter((item) => !isOffered(item));
  const shown = (offered ? [offered, ...others] : others).slice(0, MOST_ITEMS);
  const hidden = count - shown.length + Number(said("unmet")); // An offer may be a near miss.
  const number = (amount) => amount.toLocaleString("en");
  return [
    element("p.count", element("strong", number(count)), ` of ${number(domain.items)}`),
    element("dl.tags", wishes),
    element("ul.items", shown.map((item) => itemRow(domain, item, isOffered(item)))),
    hidden > 0 && note(`and ${number(hidden)} more`),
  ];
}

function decision({ action, acts, action_scores: scores, allowed_actions: allowed }) {
  const ranking = highestFirst(scores);
  const open = ranking.filter(([name]) => allowed.includes(name));
  const masked = ranking.filter(([name]) => !allowed.includes(name));
  // Q-values and logits have no fixed scale, so the bars span the scores on show.
  const [highest, lowest] = [open.at(0)?.[1], open.at(-1)?.[1]];
  const length = (score) => (highest > lowest ? Math.max(SHORTEST_BAR, (score - lowest) / (highest - lowest)) : 1);
  const label = (name) => [element("code", name), name === action && element("span.badge", "chosen")];
  const draw = (name, score, share) => bar(label(name), share, name === action, score.toFixed(2));
  return [
    !Object.hasOwn(scores, action) &&
      element("div.reflex", label(action), note("A reflex: it comes before any score.")),
    element("ul", open.map(([name, score]) => draw(name, score, length(score)))),
    masked.length > 0 &&
      element(
        "details",
        element("summary", `${masked.length} not allowed in this turn`),
        element("ul", masked.map(([name, score]) => draw(name, score, 0))),
      ),
    element("p.said", element("code", actsText(acts))),
  ];
}
