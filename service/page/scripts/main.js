// Joins the parts of the page.

import { Chat } from "./chat.js";
import { Conversation } from "./conversation.js";
import { byId } from "./dom.js";
import { Inspector } from "./inspector.js";
import { clearProblem, showProblem } from "./problems.js";
import { chosenDomain, chosenNoise, chosenPolicy, onChoice, refreshPickers } from "./settings.js";

const BAD_INPUT = [413, 422];
const LOST_SESSION = [404, 409, 410];

const chat = new Chat({ onSay: say, onInspect: inspect });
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
    (started) => {
      conversation = started;
      chat.open(started.domain, started.greeting);
      inspect(0, false);
    },
    (error) => showProblem(error.message, "Try again", restart),
  );
}

function say(text) {
  chat.addMessage(text);
  deliver(text, chosenNoise());
}

function deliver(text, noise) {
  attempt(
    () => conversation.say(text, noise),
    (reply) => {
      chat.addReply(reply, noise);
      inspect(reply.turn, false);
    },
    ({ status, message }) => {
      if (BAD_INPUT.includes(status)) {
        chat.takeBack(text);
        showProblem(message);
      } else if (LOST_SESSION.includes(status)) {
        showProblem(message, "Start again", restart);
      } else {
        // The turn may have been applied, so only the very same turn may follow.
        showProblem(message, "Try again", () => deliver(text, noise));
      }
    },
  );
}

function inspect(turn, moveFocus) {
  chat.highlight(turn);
  inspector.show(conversation, turn);
  if (moveFocus) inspector.focus();
}

onChoice(restart);
byId("restart").addEventListener("click", restart);
restart();
