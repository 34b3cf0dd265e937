// Joins the parts of the page.

import { BAD_INPUT, LOST_SESSION } from "./api.js";
import { Chat } from "./chat.js";
import { Conversation } from "./conversation.js";
import { byId } from "./dom.js";
import { standIn } from "./domains.js";
import { Inspector } from "./inspector.js";
import { clearProblem, showProblem } from "./problems.js";
import { chosenDomain, chosenNoise, chosenPolicy, onChoice, refreshPickers } from "./settings.js";
import { recall, remember } from "./storage.js";

const NOT_RESUMED = "The earlier conversation has expired or moved on, so this is a new one.";

const chat = new Chat({ onSay: say, onInspect: inspect, onStartOver: restart });
const inspector = new Inspector({ onInspect: inspect });

let conversation;
let latestTask;

/** Runs `work`, and drops its outcome if the user has started something else meanwhile. */
function attempt(work, onSuccess, onFailure) {
  clearProblem();
  const task = (latestTask = work());
  const ifLatest = (handle) => (outcome) => task === latestTask && handle(outcome);
  task.then(ifLatest(onSuccess), ifLatest(onFailure));
}

function restart() {
  chat.pause();
  attempt(
    async () => {
      await refreshPickers();
      return Conversation.start(chosenDomain(), chosenPolicy());
    },
    open,
    (error) => showProblem(error.message, "Try again", restart),
  );
}

function resume(saved) {
  attempt(
    async () => {
      await refreshPickers(saved.domain.name, saved.policy);
      const isServed = chosenDomain().name === saved.domain.name && chosenPolicy() === saved.policy;
      const resumed = isServed && (await Conversation.resume(saved, chosenDomain()));
      return resumed || Conversation.start(chosenDomain(), chosenPolicy());
    },
    (opened) => {
      open(opened);
      if (opened.greeting.session !== saved.greeting.session && saved.turns.length) showProblem(NOT_RESUMED);
    },
    (error) => showProblem(error.message, "Try again", () => resume(saved)),
  );
}

function open(opened) {
  conversation = opened;
  save();
  chat.open(conversation);
  inspect(conversation.turns.length, false);
  if (conversation.pending) say(conversation.pending);
  else answerCall();
}

function answerCall() {
  const answer = standIn(conversation.domain, conversation.turns.at(-1)?.reply ?? {});
  if (answer) say(answer);
}

/** A button may give `acts`. Then `text` is only shown, and nothing can be misheard. */
function say({ text, acts, result, noise = acts || result ? 0 : chosenNoise() }) {
  conversation.pending = { text, acts, result, noise };
  save();
  chat.addMessage({ text, result });
  deliver();
}

function deliver() {
  attempt(
    () => conversation.sendPending(),
    ({ reply, noise }) => {
      save();
      chat.addReply(reply, noise);
      inspect(reply.turn, false);
      answerCall();
    },
    ({ status, message }) => {
      if (BAD_INPUT.includes(status)) {
        chat.takeBack(conversation.pending.acts ? "" : conversation.pending.text);
        conversation.pending = null;
        save();
        showProblem(message);
      } else if (LOST_SESSION.includes(status)) {
        showProblem(message, "Start again", restart);
      } else {
        // The turn may have been applied, so only the very same turn may follow.
        showProblem(message, "Try again", deliver);
      }
    },
  );
}

function save() {
  remember("conversation", conversation);
}

function inspect(turn, moveFocus) {
  chat.highlight(turn);
  inspector.show(conversation, turn);
  if (moveFocus) inspector.focus();
}

onChoice(restart);
byId("restart").addEventListener("click", restart);
const saved = recall("conversation");
if (saved) resume(saved);
else restart();
