// Counts what needs the reader, in the top bar and the tab's title, and notifies those who have asked.

import { recall, remember } from "./storage.js";
import { today } from "./times.js";

const interval = 20_000;
const link = document.querySelector('.top-bar a[href$="/inbox"]');
let count = 0;
let known = null;

export function setTitle(title) {
  document.title = (count ? `(${count}) ` : "") + title;
}

export const notifying = () => recall("notify") === true && window.Notification?.permission === "granted";

export async function toggleNotifying() {
  remember("notify", !notifying() && (await Notification.requestPermission()) === "granted");
}

export async function recount() {
  let items;
  try {
    const response = await fetch(link.href.replace(/inbox$/, `api/v1/inbox?mine=true&today=${today()}`));
    if (!response.ok) return;
    ({ items } = await response.json());
  } catch {
    return; // the last count stands
  }
  const title = document.title.slice(count ? `(${count}) `.length : 0);
  count = link.dataset.count = items.length;
  setTitle(title);
  const fresh = items.filter(({ id }) => known && !known.has(id));
  known = new Set(items.map(({ id }) => id));
  if (fresh.length > 0 && notifying()) notify(fresh);
}

// The tag makes several tabs show one notification.
function notify([first, ...rest]) {
  const body = rest.length > 0 ? `And ${rest.length} more need you.` : first.detail.slice(0, 200) || first.plan_name;
  try {
    new Notification(first.title, { body, tag: first.id }).onclick = () => (focus(), location.assign(link.href));
  } catch {
    // Android allows them only to a service worker.
  }
}

if (link && "person" in document.documentElement.dataset) {
  recount();
  setInterval(recount, interval);
  document.addEventListener("visibilitychange", () => document.hidden || recount());
}
