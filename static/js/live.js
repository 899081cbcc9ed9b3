// Follows the plan over a socket, resumes where it left off, and says when the board may be out of date.

import { apply, board, changes, holding, startOver } from "./cards.js";
import { Line, showCurrent } from "./line.js";
import { backoff, closedPlanLost, closedSignedOut, longestSilence, redrawIfLowered, roleQuery, showLink } from "./link.js";
import { allowDragging } from "./moves.js";
import { watchColumnEnds, withLoaded } from "./paging.js";
import { ask, morph, parse, signIn } from "./server.js";

const closedLogReset = 4409;

let line = null;
let cursor = 0;
let failures = 0;
let outdated = false; // the board must be fetched whole before it can be followed
let attempt = 0; // lets a new attempt overtake one that is still waiting for an answer
let timer = 0; // for silence while there is a line, and for the next attempt while there is none

export function follow() {
  adopt();
  connect();
  addEventListener("online", connect);
  addEventListener("offline", lose);
  // Timers are slowed in a hidden tab, and sockets are closed in a page that was left.
  document.addEventListener("visibilitychange", () => document.hidden || line || connect());
  addEventListener("pageshow", (event) => event.persisted && connect());
}

// reload fetches the board again, as the URL now arranges it.
export function reload() {
  outdated = true;
  connect();
}

export const seen = () => cursor;

changes.addEventListener("stray", () => outdated || reload());

function adopt() {
  cursor = Number(board().dataset.seq);
  startOver();
  allowDragging();
  watchColumnEnds();
}

function after(wait, action) {
  clearTimeout(timer);
  timer = setTimeout(action, wait);
}

function hangUp() {
  clearTimeout(timer);
  line?.close();
  line = null;
  return ++attempt;
}

function lose() {
  hangUp();
  showLink("stale");
  after(backoff(failures++), connect);
}

const liveURL = () => `${board().dataset.url}/live?since=${cursor}&epoch=${board().dataset.epoch}&${roleQuery()}&${location.search.slice(1)}`;

async function connect() {
  const mine = hangUp();
  try {
    while (outdated && mine === attempt) await refresh(mine);
  } catch (failure) {
    if (mine !== attempt) return;
    if (failure.status === 404) location.reload();
    outdated ||= failure.status === 409;
    return lose();
  }
  if (mine !== attempt) return;
  line = new Line({
    address: liveURL,
    heard: (message) => receive(parse(message)),
    poll: () => ask(liveURL()),
    polled: (answer) => [...parse(answer).children].forEach(receive),
    lost(code) {
      if (code === closedSignedOut) signIn();
      if (code === closedPlanLost) location.reload();
      redrawIfLowered(code);
      outdated ||= code === closedLogReset;
      lose();
    },
  });
  after(longestSilence, lose);
}

function receive(frame) {
  after(longestSilence, lose);
  switch (frame.dataset.frame) {
    case "cards":
      cursor = Number(frame.dataset.cursor);
      apply(frame);
      break;
    case "current":
      failures = 0;
      showCurrent();
      break;
    case "refresh":
      reload();
      break;
  }
}

// refresh fetches the whole board. If a card is in the reader's hand by then, it waits, and changes nothing.
async function refresh(mine) {
  const html = await ask(`${board().dataset.url}/board?${withLoaded(location.search)}`);
  if (mine !== attempt) return;
  if (holding()) {
    await new Promise((resolve) => changes.addEventListener("release", resolve, { once: true }));
    return;
  }
  const focused = document.activeElement.closest(".card")?.id;
  await morph(board(), html);
  if (focused && document.activeElement === document.body) document.getElementById(focused)?.firstElementChild.focus({ preventScroll: true });
  outdated = false;
  changes.dispatchEvent(new Event("reset"));
  adopt();
}
