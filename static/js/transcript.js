// Shows a run's transcript, and follows it while the run is open. Its element has data-keep, so a redraw leaves it alone.
// The list holds only some of the steps. A button stands for each stretch that it lacks.

import { ask, parse } from "./server.js";

const mostWhileFollowing = 150;
const mostSteps = 1500;
const nearEnd = 24; // px
const leastRest = 25;
const retryWait = 3000;

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
/** @param {Element} step @param {string} name */
const numberOf = (step, name) => Number(step.getAttribute(`data-${name}`));
/** @param {Element} root @param {string} selector */
const part = (root, selector) => /** @type {HTMLElement} */ (root.querySelector(selector));

/** @type {WeakMap<Element, Transcript>} */
const shown = new WeakMap();

/** @type {Map<Element, AbortController>} the transcripts that wait for their next step */
const waiting = new Map();

// A browser opens only a few connections to a server, so none is held for a transcript that is out of sight.
function stopUnseen() {
  for (const [element, wait] of waiting) if (document.hidden || !element.isConnected) wait.abort();
}

document.addEventListener("visibilitychange", stopUnseen);

/** @param {HTMLElement} element */
export function showTranscript(element) {
  stopUnseen();
  if (!shown.has(element)) shown.set(element, new Transcript(element));
  shown.get(element)?.keepPlace();
}

class Transcript {
  /** @type {Map<number, HTMLElement>} by position */
  steps = new Map();
  /** @type {Map<number, number>} for a step after some that the server no longer has, the position before those */
  dropped = new Map();
  /** @type {number | null} where the reader has scrolled to; null while the list follows its end */
  place = null;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.list = part(element, ".steps");
    this.list.addEventListener("scroll", () => this.notePlace());
    this.list.addEventListener("toggle", (event) => this.fill(/** @type {Element} */ (event.target)), true);
    this.list.addEventListener("click", ({ target }) => {
      const request = document.getElementById(/** @type {HTMLElement} */ (target).dataset.request ?? "");
      request?.focus();
    });
    this.follow();
  }

  /** @param {string} query @param {AbortSignal} [signal] @returns {Promise<HTMLElement>} */
  async fetch(query, signal) {
    return parse(await ask(`${this.element.dataset.transcript}?${query}`, null, signal));
  }

  async follow() {
    for (let query = ""; this.element.isConnected; ) {
      if (document.hidden) {
        await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
        continue;
      }
      const wait = new AbortController();
      waiting.set(this.element, wait);
      try {
        const batch = await this.fetch(query, wait.signal).finally(() => waiting.delete(this.element));
        const began = performance.now();
        const ended = "ended" in batch.dataset;
        if ("skipped" in batch.dataset) this.forgetUnfinished();
        // The end of a run ends its unfinished steps, with no new revision. So the last steps are read once more.
        if (ended && query !== "") {
          query = "";
          continue;
        }
        this.show(batch);
        this.element.dataset.state = ended ? "ended" : "open";
        if (ended) return;
        query = `after=${batch.dataset.revision}`;
        await sleep(leastRest + 2 * (performance.now() - began));
      } catch {
        if (!wait.signal.aborted) await sleep(retryWait); // the board says that the link is down
      }
    }
  }

  /** @param {HTMLElement} batch */
  show(batch) {
    const steps = /** @type {HTMLElement[]} */ ([...batch.querySelectorAll(":scope > ol > li")]);
    const first = this.steps.size === 0 && steps.length > 0 && this.element.closest("[data-empty]") !== null;
    this.showTodo(batch.querySelector(":scope > .todo"));
    this.change(() => {
      for (const step of steps) this.put(step);
      this.trim();
    });
    if (first) this.element.closest(".attempt-body")?.querySelector("details:has(.log)")?.removeAttribute("open");
    const toldOrAsking = steps.some(({ dataset }) => dataset.kind === "permission" || dataset.kind === "person");
    if (first || toldOrAsking) this.element.dispatchEvent(new Event("outdated", { bubbles: true }));
  }

  /** @param {Element | null} fresh */
  showTodo(fresh) {
    if (!fresh) return;
    const todo = part(this.element, ".todo");
    if (todo.hidden) todo.replaceChildren(...fresh.children);
    else for (const name of ["summary", "ul"]) part(todo, name).replaceChildren(...part(fresh, name).childNodes);
    todo.hidden = false;
  }

  /**
   * Makes a change to the list. That then shows its end, or else the step that the reader was looking at.
   * @param {() => void} alter
   */
  change(alter) {
    if (this.list.clientHeight > 0) this.notePlace();
    const top = this.list.scrollTop;
    const anchor = [...this.steps.values()].filter((step) => step.offsetTop >= top);
    const held = anchor.reduce((a, b) => (a.offsetTop <= b.offsetTop ? a : b), anchor[0]);
    const offset = held?.offsetTop;
    alter();
    this.markGaps();
    if (this.place !== null && held?.isConnected) this.place = top + held.offsetTop - offset;
    this.list.scrollTop = this.place ?? this.list.scrollHeight;
  }

  /** @param {HTMLElement} fresh */
  put(fresh) {
    const position = numberOf(fresh, "position");
    const step = this.steps.get(position);
    if (!step) {
      const next = Math.min(...[...this.steps.keys()].filter((other) => other > position));
      this.list.insertBefore(fresh, this.steps.get(next) ?? null);
      this.steps.set(position, fresh);
      return;
    }
    const newer = numberOf(fresh, "revision") - numberOf(step, "revision");
    if (newer < 0 || (newer === 0 && fresh.dataset.status === step.dataset.status)) return;
    Object.assign(step.dataset, fresh.dataset);
    const fold = step.querySelector(":scope > details");
    if (!fold) return step.replaceChildren(...fresh.childNodes);
    part(fold, "summary").replaceChildren(...part(fresh, "summary").childNodes);
    this.fill(fold);
  }

  /**
   * Fetches what a step's fold holds, if it is open. While the step keeps changing, one request follows another.
   * @param {Element} fold
   */
  async fill(fold) {
    const step = /** @type {HTMLElement} */ (fold.parentElement);
    const { revision, filled, position } = step.dataset;
    if (!fold.hasAttribute("open") || filled === revision || fold.ariaBusy) return;
    fold.ariaBusy = "true";
    const inside = await this.fetch(`inside=${position}`).catch((failure) => failure.message);
    fold.ariaBusy = null;
    if (typeof inside === "string") return part(fold, ".inside").replaceChildren(inside);
    const places = [...fold.querySelectorAll("pre")].map((output) => output.scrollTop);
    part(fold, ".inside").replaceWith(inside);
    for (const [i, output] of [...fold.querySelectorAll("pre")].entries()) output.scrollTop = places[i] ?? 0;
    step.dataset.filled = revision;
    this.fill(fold);
  }

  /** @param {number} position */
  remove(position) {
    this.steps.get(position)?.remove();
    this.steps.delete(position);
  }

  // Too much has changed for one answer, so a step that was under way may have ended unseen.
  forgetUnfinished() {
    for (const [position, step] of this.steps) {
      const unfinished = step.dataset.status === "pending" || step.dataset.status === "in_progress";
      if (unfinished && !step.querySelector("[open]")) this.change(() => this.remove(position));
    }
  }

  trim() {
    const positions = [...this.steps.keys()].sort((a, b) => a - b);
    if (this.place === null) {
      for (const position of positions.slice(0, -mostWhileFollowing)) this.remove(position);
    } else {
      // The reader is at the earlier steps, so those just before the last make room.
      for (const position of positions.slice(mostSteps - mostWhileFollowing, -mostWhileFollowing))
        this.remove(position);
    }
  }

  markGaps() {
    let before = 0;
    for (const item of [...this.list.children]) {
      if (item.matches(".gap")) {
        if (!item.nextElementSibling?.matches(".step")) item.remove();
        continue;
      }
      const position = numberOf(item, "position");
      const old = item.previousElementSibling?.matches(".gap") ? item.previousElementSibling : null;
      const name = `${before} ${position} ${this.dropped.get(position)}`;
      if (old?.getAttribute("data-gap") !== name) {
        old?.remove();
        if (position > before + 1) item.before(this.gap(before, position, name));
      }
      before = position;
    }
  }

  /** @param {number} before @param {number} after @param {string} name */
  gap(before, after, name) {
    const count = after - before - 1;
    const steps = `${count.toLocaleString("en")} ${count === 1 ? "step" : "steps"}`;
    const gap = Object.assign(document.createElement("li"), { className: "gap" });
    gap.dataset.gap = name;
    if (this.dropped.get(after) === before) {
      gap.textContent = `${steps} not kept`;
      return gap;
    }
    const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet" });
    button.textContent = `Show earlier (${steps})`;
    button.addEventListener("click", () => this.showBefore(after).catch(() => {})); // the button stays
    gap.append(button);
    return gap;
  }

  /** @param {number} position */
  async showBefore(position) {
    const batch = await this.fetch(`before=${position}`);
    const steps = /** @type {HTMLElement[]} */ ([...batch.querySelectorAll(":scope > ol > li")]);
    const positions = [...steps.map((step) => numberOf(step, "position")), position];
    if (!("skipped" in batch.dataset)) positions.unshift(0);
    for (const [i, after] of positions.slice(1).entries()) {
      if (after > positions[i] + 1) this.dropped.set(after, positions[i]);
    }
    this.list.focus({ preventScroll: true });
    this.change(() => {
      for (const step of steps) this.put(step);
    });
  }

  notePlace() {
    const { scrollHeight, scrollTop, clientHeight } = this.list;
    this.place = scrollHeight - scrollTop - clientHeight <= nearEnd ? null : scrollTop;
  }

  // Moving an element, or unfolding it, leaves it at its top.
  keepPlace() {
    if (this.list.scrollTop === 0) this.list.scrollTop = this.place ?? this.list.scrollHeight;
  }
}
