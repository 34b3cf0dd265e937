// What a tab keeps across a reload. Never the API key.

// Services under different prefixes of one host share the storage.
const keyFor = (name) => `askback/2${location.pathname}${name}`;

export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(keyFor(name)));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    sessionStorage.setItem(keyFor(name), JSON.stringify(value));
  } catch {
    // Storage is off or full. The page works without it, and a reload starts afresh.
  }
}
