// Keeps the notice of a daily cap up to date. No event tells of a heartbeat's usage, or of the new day.

import { board } from "./cards.js";
import { ask, parse } from "./server.js";

const interval = 3000;

async function update() {
  if (document.hidden || !document.querySelector("#cap") || document.querySelector("#link[data-state=stale]")) return;
  const html = await ask(`${board().dataset.plan}/cap`).catch(() => null); // the top bar says that the link is down
  const fresh = html && parse(html);
  const shown = document.querySelector("#cap");
  if (fresh && shown && shown.textContent !== fresh.textContent) shown.replaceWith(fresh);
}

const later = () => setTimeout(() => update().finally(later), interval);
later();
