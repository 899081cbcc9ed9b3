// Asks the server for fragments.

import { complain } from "./toast.js";

const patience = 20_000;

export const unreachable = "The server did not answer. Check your connection, and try again.";

// Failure is a request that did not succeed. Its status is 0 if no answer came.
export class Failure extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

// failureOf reads a refusal. Ours are one plain sentence; anything else is a proxy's page.
export function failureOf(status, headers, text) {
  if (status === 401) signIn();
  const ours = headers.get("Content-Type")?.startsWith("text/plain");
  return new Failure(status, ours ? text.trim() : `The server answered with error ${status}. Try again.`);
}

// ask returns the HTML at url. With fields, or a file, it posts them. A signal can call it off.
export async function ask(url, fields, signal = new AbortController().signal) {
  const isFile = fields instanceof Blob;
  let response, text;
  try {
    response = await fetch(url, {
      method: fields ? "POST" : "GET",
      body: isFile ? fields : fields && new URLSearchParams(fields),
      headers: { "HX-Request": "true", ...(isFile && { "Content-Type": "application/octet-stream" }) },
      signal: AbortSignal.any([signal, AbortSignal.timeout(isFile ? 4 * patience : patience)]),
    });
    text = await response.text();
  } catch {
    throw new Failure(0, unreachable);
  }
  if (!response.ok) throw failureOf(response.status, response.headers, text);
  if (response.headers.has("Planboard-Warning")) complain(decodeURIComponent(response.headers.get("Planboard-Warning")));
  return text;
}

let writes = Promise.resolve();

// inTurn runs work after the writes before it, so that they reach the server in the order they were made.
export function inTurn(work) {
  const done = writes.then(work);
  writes = done.catch(() => {});
  return done;
}

let leaving = false;

// signIn leaves for the sign-in page. It tries once, so that someone who stays to save their text can.
export function signIn() {
  if (leaving) return;
  leaving = true;
  const page = document.documentElement.dataset.signIn;
  const route = location.pathname.slice(page.lastIndexOf("/")) + location.search;
  location.assign(`${page}?next=${encodeURIComponent(route)}`);
}

export function newNonce() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

export function parse(html) {
  const holder = document.createElement("template");
  holder.innerHTML = html;
  return document.importNode(holder.content.firstElementChild, true);
}

// morph makes target look like html, and keeps the elements that both have. It leaves alone any with data-keep.
export function morph(target, html) {
  return htmx.swap({ text: html, target, sourceElement: target, swap: "outerMorph" });
}
