// Keeps a page's live regions up to date: it follows the plan's log, and fetches a region again when an
// event may have changed it.

import { Line, showCurrent } from "./line.js";
import { backoff, closedPlanLost, closedSignedOut, redrawIfLowered, roleQuery, showLink } from "./link.js";
import { ask, morph, parse, signIn } from "./server.js";
import { localise } from "./times.js";

// log fires "event" with each event as its detail, and "gap" when some may have been missed.
export const log = new EventTarget();

const sign = document.getElementById("link");
const regions = () => [...document.querySelectorAll("[data-live]")];
const outdated = new Set();
let since = sign.dataset.seq;
let polledSeq = since;
let failures = 0;
let refreshing = false;
let line = null;

function connect() {
  line = new Line({
    address: () => `${sign.dataset.log}?${roleQuery()}` + (since ? `&since=${since}` : ""),
    opened() {
      if (!since) bridgeGap();
      since = null;
      failures = 0;
      showCurrent();
    },
    heard(message) {
      const detail = JSON.parse(message);
      const { type } = detail;
      log.dispatchEvent(new CustomEvent("event", { detail }));
      mark(regions().filter((region) => region.dataset.types.split(" ").some((start) => type.startsWith(start))));
    },
    poll: () => ask(`${sign.dataset.poll}?${roleQuery()}`),
    polled(answer) {
      const { cursor } = parse(answer).dataset;
      if (cursor !== polledSeq) bridgeGap();
      polledSeq = cursor;
      since = null;
      failures = 0;
      showCurrent();
    },
    lost(code) {
      if (code === closedSignedOut) signIn();
      if (code === closedPlanLost) location.reload();
      redrawIfLowered(code);
      lose();
    },
  });
}

// What was missed is fetched, not replayed.
function bridgeGap() {
  refreshRegions();
  log.dispatchEvent(new Event("gap"));
}

function lose() {
  line.close();
  line = since = polledSeq = null;
  showLink("stale");
  setTimeout(connect, backoff(failures++));
}

export const refreshRegions = () => mark(regions());

function mark(changed) {
  for (const region of changed) outdated.add(region.id);
  if (!refreshing) refresh();
}

// refresh rests for longer than each fetch took, so that a busy plan cannot keep a large page rendering.
async function refresh() {
  refreshing = true;
  for (const id of outdated) {
    if (document.hidden) break;
    outdated.delete(id);
    const began = performance.now();
    try {
      const { live } = document.getElementById(id).dataset;
      const html = await ask(live);
      if (live === document.getElementById(id).dataset.live) await morph(document.getElementById(id), html);
      localise(document.getElementById(id));
    } catch (failure) {
      if (failure.status !== 404 && line) lose();
    }
    await new Promise((resolve) => setTimeout(resolve, 100 + 2 * (performance.now() - began)));
  }
  refreshing = false;
}

// A page with nothing live in it follows too, so that it closes when its reader loses the plan.
sign.hidden = regions().length === 0 && !document.getElementById("panel");
connect();
addEventListener("offline", () => line && lose());
document.addEventListener("visibilitychange", () => mark([]));
