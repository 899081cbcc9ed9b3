// Fills in the logs and transcripts of the open card, once they are unfolded. Their elements have data-keep, so a
// redraw leaves them alone.

import { ask } from "./server.js";

const interval = 700;
const retryWait = 3000;
const mostChars = 200_000;
const nearEnd = 24; // px

const started = new WeakSet();
const places = new WeakMap(); // where the reader has scrolled a log to; none while it follows the end

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const unfolded = (element) => !element.closest("details:not([open])");

// showOutput is called whenever the panel may have gained a log, or moved one.
export function showOutput(root) {
  for (const element of root.querySelectorAll("[data-transcript]")) {
    // An open run is followed even when it is folded, since it may ask for permission.
    if (!unfolded(element) && !("ongoing" in element.dataset)) continue;
    import("./transcript.js").then(({ showTranscript }) => showTranscript(element), () => {}); // the board says that the link is down
  }
  for (const element of root.querySelectorAll("[data-log]")) {
    if (!unfolded(element)) continue;
    keepPlace(element);
    if (started.has(element)) continue;
    started.add(element);
    followLog(element);
  }
}

async function followLog(log) {
  log.addEventListener("scroll", () => notePlace(log));
  for (let offset = 0; log.isConnected; await sleep(interval)) {
    if (document.hidden || !unfolded(log)) continue;
    try {
      const { text, next, ended } = JSON.parse(await ask(`${log.dataset.log}?offset=${offset}`));
      offset = next;
      log.dataset.state = ended ? "ended" : "open";
      if (text) append(log, text);
      if (ended) return;
    } catch {
      await sleep(retryWait); // the board says that the link is down
    }
  }
}

function notePlace(log) {
  if (log.scrollHeight - log.scrollTop - log.clientHeight <= nearEnd) places.delete(log);
  else places.set(log, log.scrollTop);
}

function keepPlace(log) {
  // Moving an element resets its scrolling. Anywhere else is the reader's doing, which may not be noted yet.
  if (log.scrollTop === 0) log.scrollTop = places.get(log) ?? log.scrollHeight;
}

function append(log, text) {
  if (unfolded(log)) notePlace(log);
  if (!log.firstChild) log.append("");
  const node = log.firstChild;
  node.appendData(text.slice(-mostChars - 1));
  let top = places.get(log);
  if (node.length > mostChars) {
    const height = log.scrollHeight;
    node.replaceData(0, node.length - mostChars, "");
    node.insertData(0, "[… the start is in the whole log …]\n");
    if (top !== undefined) top -= height - log.scrollHeight;
  }
  log.scrollTop = top ?? log.scrollHeight;
}
