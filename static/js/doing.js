// Keeps the current step of each running card up to date. Steps are in no log, so the board's socket does not tell of them.

import { board } from "./cards.js";
import { ask, parse } from "./server.js";

const interval = 1500;

async function update() {
  const idle = document.hidden || !document.querySelector("[data-doing]");
  if (idle || document.querySelector("#link[data-state=stale]")) return;
  const html = await ask(`${board().dataset.plan}/doing`).catch(() => null); // the top bar says that the link is down
  for (const fresh of html ? parse(html).children : []) {
    for (const shown of document.querySelectorAll(`[data-doing="${fresh.dataset.doing}"]`)) {
      if (shown.innerHTML !== fresh.innerHTML) shown.replaceChildren(...fresh.cloneNode(true).childNodes);
    }
  }
}

const later = () => setTimeout(() => update().finally(later), interval);
later();
