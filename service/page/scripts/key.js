// Asks for the API key.

import { byId } from "./dom.js";

/** Resolves to the key, or to "" if the user cancels. */
export function askForKey(lastWasRefused) {
  const dialog = byId("key-dialog");
  byId("key-refused").textContent = lastWasRefused ? "That key was not accepted." : "";
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    const finish = () => {
      resolve(dialog.returnValue ? byId("key").value.trim() : "");
      byId("key").value = "";
    };
    dialog.addEventListener("close", finish, { once: true });
  });
}
