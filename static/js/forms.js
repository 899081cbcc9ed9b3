// What every form does, with no code of its own: it keeps a draft until the server has it, takes a double click
// as one, and asks the question in data-confirm first.

import { awaitReceipt, sendDrafts } from "./drafts.js";
import { newNonce, unreachable } from "./server.js";
import { recall, remember } from "./storage.js";
import { complain } from "./toast.js";

const doubleClickWait = 300; // for a browser that does not count clicks
const pageWait = 10_000; // for the answer to a plain form, since nothing says that the reader has stopped it

/** @typedef {{x: number, y: number, at: number}} Press */

/** @param {MouseEvent} event @returns {Press} */
const pressOf = (event) => ({ x: event.clientX, y: event.clientY, at: performance.timeOrigin + event.timeStamp });

/** @param {Press} a @param {Press} b */
const near = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) < (matchMedia("(pointer: coarse)").matches ? 24 : 8);

/** @type {Press | undefined} */
let down;
addEventListener("pointerdown", (event) => (down = pressOf(event)), { capture: true });

/**
 * Goes by the place and the time, since the second click may land on another button, or on the next page.
 * @param {MouseEvent} event
 */
function dropSecondClick(event) {
  if (event.detail === 0 || !(event.target instanceof Element)) return; // a key, or a script
  const press = pressOf(event);
  /** @type {Press | null} */
  const first = recall("press", "sessionStorage", "");
  const quick = first && near(first, press) && press.at - first.at < doubleClickWait;
  const counted = event.detail > 1;
  if ((counted || quick) && event.target.closest("button")) return stop(event);
  if (counted && first && event.target.closest("a, summary, input")) return stop(event);
  const acts = event.target.closest("button, a") && (!down || near(down, press));
  remember("press", acts ? press : null, "sessionStorage", "");
}

/** @param {Event} event */
function stop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("click", dropSecondClick, { capture: true });

addEventListener("keydown", (event) => {
  const held = event.repeat && event.key === "Enter";
  if (held && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
});

/** @type {WeakSet<HTMLFormElement>} the forms that are on their way, and have not been typed in since */
let underWay = new WeakSet();
addEventListener("pageshow", () => (underWay = new WeakSet()));
addEventListener("input", ({ target }) => {
  const { form } = /** @type {HTMLInputElement} */ (target);
  if (form) underWay.delete(form);
});

/** @type {WeakMap<HTMLFormElement, string>} the name and value of the button that last sent each */
const sentBy = new WeakMap();

/**
 * Notes that a script is sending a form. Call the result with whether the server accepted it.
 * @param {HTMLFormElement} form
 * @returns {(accepted: boolean) => void}
 */
export function sending(form) {
  const settle = sendDrafts(form);
  underWay.add(form);
  return (accepted) => {
    underWay.delete(form);
    settle(accepted);
  };
}

/** @type {HTMLFormElement | null} one that is sent again because the server turned out to be there */
let cleared = null;

/** @param {SubmitEvent} event */
function checkSubmit(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form === cleared) return;
  const button = ["name", "value"].map((name) => event.submitter?.getAttribute(name)).join();
  if (underWay.has(form) && sentBy.get(form) === button) return stop(event);
  sentBy.set(form, button);
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (question && !confirm(question)) stop(event);
}

addEventListener("submit", checkSubmit, { capture: true });

// No script has taken a form that gets this far, so the browser sends it.
addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  const doubtful = !navigator.onLine || document.querySelector("#link[data-state=stale]");
  if (doubtful && form !== cleared) {
    event.preventDefault();
    submitIfReachable(form, event.submitter);
    return;
  }
  underWay.add(form);
  setTimeout(() => underWay.delete(form), pageWait);
  const receipt = newNonce();
  if (!awaitReceipt(form, receipt)) return;
  form.querySelector("[name=receipt]")?.remove();
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "receipt", value: receipt }));
});

/**
 * Keeps the page from giving way to the browser's own error. A machine that is offline may be the server itself.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 */
async function submitIfReachable(form, submitter) {
  const health = `${document.documentElement.dataset.signIn}/../healthz`;
  underWay.add(form);
  const answer = await fetch(health, { cache: "no-store", signal: AbortSignal.timeout(pageWait) }).catch(() => null);
  underWay.delete(form);
  if (!answer?.ok) return complain(`${unreachable} What you typed is kept.`);
  cleared = form;
  form.requestSubmit(submitter);
  cleared = null;
}

/** @type {WeakMap<object, (accepted: boolean) => void>} by htmx's request context */
const requests = new WeakMap();

/** @param {string} type @param {(ctx: any) => void} listener */
function onHTMX(type, listener) {
  document.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail.ctx), true);
}

onHTMX("htmx:config:request", (ctx) => {
  if (ctx.sourceElement instanceof HTMLFormElement) requests.set(ctx, sending(ctx.sourceElement));
});

for (const type of ["htmx:after:request", "htmx:finally:request"]) {
  onHTMX(type, (ctx) => {
    requests.get(ctx)?.(ctx.response?.status < 400);
    requests.delete(ctx);
  });
}

for (const button of document.querySelectorAll("[data-back]")) {
  button.toggleAttribute("hidden", history.length < 2);
  button.addEventListener("click", () => history.back());
}
