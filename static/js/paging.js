// Loads more of a long column as its end comes near. In a swimlane it waits to be asked, or the lanes below would
// never come into view.

import { applyNow, board, pausing } from "./cards.js";
import { ask, parse } from "./server.js";
import { complain } from "./toast.js";

const retryWait = 3000;
const loading = new WeakMap();
let watchers = [];

export function watchColumnEnds() {
  for (const watcher of watchers) watcher.disconnect();
  watchers = [...board().querySelectorAll(".column-scroll > .more")].map((more) => {
    const near = (entries) => entries.at(-1).isIntersecting && load(more);
    const watcher = new IntersectionObserver(near, { root: more.parentElement, rootMargin: "0px 0px 400px" });
    watcher.observe(more);
    return watcher;
  });
}

const fewest = 10; // the server sends at least so many of each list unasked

// withLoaded adds to a query how many cards each long list has, so that the board can be fetched again as it is.
export function withLoaded(search) {
  const query = new URLSearchParams(search);
  if ((query.get("lanes") ?? "") !== board().dataset.lanes) return query;
  for (const { children, dataset } of board().querySelectorAll("[data-list]")) {
    if (children.length > fewest) query.append("loaded", `${children.length} ${dataset.list} ${dataset.lane}`);
  }
  return query;
}

// load resolves when the cards have come, or have failed to.
export function load(more, asked = false) {
  if (!loading.has(more)) loading.set(more, fetchPage(more, asked));
  return loading.get(more);
}

async function fetchPage(more, asked) {
  const [url, boardSeq] = [more.href, board().dataset.seq];
  try {
    await pausing(async () => {
      const frame = parse(await ask(url));
      if (!more.isConnected || more.href !== url || board().dataset.seq !== boardSeq) return; // the board was refreshed
      const [focused, last] = [document.activeElement === more, more.previousElementSibling.lastElementChild];
      more.replaceWith(...frame.querySelectorAll(".more"));
      applyNow(frame);
      if (focused) (last?.nextElementSibling ?? last)?.firstElementChild.focus({ preventScroll: true });
    });
  } catch (failure) {
    if (asked) complain(failure.message);
    await new Promise((resolve) => setTimeout(resolve, retryWait));
  }
  loading.delete(more);
  watchColumnEnds();
}

document.addEventListener("click", (event) => {
  const more = event.target.closest(".more");
  if (!more) return;
  event.preventDefault();
  load(more, true);
});
