// A page's line to the server. It is a websocket or, while something in between refuses those, a poll.

import { backoff, showLink } from "./link.js";

const pollPause = 2000;
const socketPatience = 10_000;
const longestSocketPause = 20_000;
// One refusal may only mean that the server was starting again.
const refusalsToBlame = 2;

// The sockets in a row that did not open, though the server answered. It outlasts a line, so that the next polls at once.
let refusals = 0;

/**
 * @typedef {object} Follower
 * @property {() => string} address the socket's URL, which says how far the page has got
 * @property {() => void} [opened] hears that a socket has opened
 * @property {(message: string) => void} heard takes a message from the socket
 * @property {() => Promise<string>} poll asks for what the page lacks. Its failure has a status, which is 0 if no answer came
 * @property {(answer: string) => void} polled takes the answer to a poll
 * @property {(code: number) => void} lost hears that the line has ended, with a close code: for a poll, 4000 plus its status
 */

/** Says that the page is up to date, and why it is slower if it polls. */
export function showCurrent() {
  showLink(refusals >= refusalsToBlame ? "polling" : "live");
}

/** Line follows the server until it is closed or lost. */
export class Line {
  #follower;
  /** @type {WebSocket | undefined} */
  #socket;
  #socketTimer = 0;
  /** @type {AbortController | undefined} */
  #polling;

  /** @param {Follower} follower */
  constructor(follower) {
    this.#follower = follower;
    this.#dial();
    if (refusals > 0) this.#poll();
  }

  close() {
    this.#hangUp();
    this.#stopPolling();
  }

  #dial() {
    const address = this.#follower.address();
    this.#socket = new WebSocket(new URL(address, location.href).href.replace(/^http/, "ws"));
    this.#socket.onopen = () => this.#adopt(address);
    this.#socket.onmessage = ({ data }) => this.#follower.heard(data);
    this.#socket.onclose = () => this.#refused();
    this.#socketTimer = setTimeout(() => this.#refused(), socketPatience);
  }

  /** @param {string} dialled */
  #adopt(dialled) {
    clearTimeout(this.#socketTimer);
    const overtaken = this.#polling && dialled !== this.#follower.address();
    this.#stopPolling();
    refusals = 0;
    if (overtaken) {
      // A poll has moved the page on, so this socket would start from the wrong place.
      this.#hangUp();
      this.#dial();
    } else if (this.#socket) {
      this.#socket.onclose = ({ code }) => this.#lose(code);
      this.#follower.opened?.();
    }
  }

  #refused() {
    this.#hangUp();
    this.#socketTimer = setTimeout(() => this.#dial(), backoff(refusals++, longestSocketPause));
    if (!this.#polling) this.#poll();
  }

  #hangUp() {
    clearTimeout(this.#socketTimer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }

  async #poll() {
    this.#polling = new AbortController();
    const { signal } = this.#polling;
    while (!signal.aborted) {
      const outcome = await this.#follower.poll().catch((/** @type {{status?: number}} */ failure) => failure);
      if (signal.aborted) return;
      if (typeof outcome !== "string") return this.#lose(4000 + (outcome.status ?? 0));
      this.#follower.polled(outcome);
      await new Promise((resolve) => setTimeout(resolve, pollPause));
    }
  }

  #stopPolling() {
    this.#polling?.abort();
    this.#polling = undefined;
  }

  /** @param {number} code */
  #lose(code) {
    this.close();
    refusals = 0;
    this.#follower.lost(code);
  }
}
