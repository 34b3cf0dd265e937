// Calls the service. Paths are relative, so the page also works under a proxy's prefix.

import { askForKey } from "./key.js";

export const BAD_INPUT = [413, 422];
export const LOST_SESSION = [404, 409, 410];

const TIMEOUT_MILLISECONDS = 15000;

let key = "";

class ServiceError extends Error {
  /** `status` is 0 if no answer came. */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** A GET, or with a body a POST. */
export async function call(path, body) {
  const { status, content } = await exchange(path, body);
  if (status === 401) {
    key = await askForKey(Boolean(key));
    if (!key) throw new ServiceError(status, "The service needs its API key.");
    return call(path, body);
  }
  if (status < 300 && content) return content;
  throw new ServiceError(status, `The service answered ${status}: ${content?.detail ?? "no details"}.`);
}

async function exchange(path, body) {
  try {
    const response = await fetch(path, {
      method: body ? "POST" : "GET",
      headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS),
    });
    // A proxy's error page is not JSON.
    return { status: response.status, content: await response.json().catch(() => null) };
  } catch {
    throw new ServiceError(0, "The service did not answer.");
  }
}
