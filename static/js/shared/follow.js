// Follows a share over its socket, which sends the parts of the board that change.

import { Line, showCurrent } from "../line.js";
import { backoff, longestSilence, showLink } from "../link.js";
import { localise } from "../times.js";

const longestBackoff = 15_000;
const reloadPause = 60_000;

const main = document.getElementById("main");

let failures = 0;

// follow calls replaced each time that the whole board has been.
export function follow(replaced) {
  const address = new URL(main.dataset.socket, location);
  let silence = setTimeout(lose, longestSilence);
  const line = new Line({
    address: () => address.href,
    heard: (message) => receive(JSON.parse(message)),
    poll: () => poll(address),
    polled: (answer) => JSON.parse(answer).forEach(receive),
    lost: lose,
  });

  async function lose() {
    clearTimeout(silence);
    line.close();
    if (failures > 0) showLink("stale");
    await ask(address).catch(() => {}); // to learn at once if the share has ended
    showLink("stale");
    setTimeout(follow, backoff(failures++, longestBackoff), replaced);
  }

  function receive(frame) {
    clearTimeout(silence);
    silence = setTimeout(lose, longestSilence);
    if (frame.build && frame.build !== main.dataset.build) upgrade();
    apply(frame);
    if (frame.whole) replaced();
    address.searchParams.set("have", frame.digest);
    main.dataset.socket = address.href;
    failures = 0;
    showCurrent();
  }
}

const poll = (address) => ask(`${address}&poll=true`);

// ask blanks the page if the answer is that the share has ended.
async function ask(url) {
  const answer = await fetch(url, { signal: AbortSignal.timeout(longestBackoff) });
  if (answer.headers.has("Planboard-Share-Ended")) {
    main.replaceChildren();
    location.reload();
    await new Promise(() => {}); // a second reload would only delay this one
  }
  if (!answer.ok) throw new Error(`The server answered with error ${answer.status}.`);
  return answer.text();
}

// While servers of two versions share an address, a page could otherwise reload without a pause.
function upgrade() {
  const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
  if (!reloaded || performance.now() > reloadPause) location.reload();
}

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  localise(template.content);
  return template.content;
}

// A page that polls often gets the whole board, and its reader should not lose their place.
function replaceBoard(board) {
  const scrollers = () => [...main.querySelectorAll(".columns, .column-scroll")];
  const places = scrollers().map(({ scrollLeft, scrollTop }) => ({ left: scrollLeft, top: scrollTop }));
  main.replaceChildren(board);
  scrollers().forEach((scroller, i) => scroller.scrollTo(places[i]));
}

function apply({ whole, parts, gone }) {
  if (whole) replaceBoard(parse(whole));
  for (const id of gone ?? []) document.getElementById(id)?.remove();
  const changed = [...parse(parts ?? "").children];
  // All the old cards go first, so that each new one is placed among ranks that still hold.
  for (const part of changed) {
    const old = document.getElementById(part.id);
    if (part.dataset.in) old?.remove();
    else old?.replaceWith(part);
  }
  for (const card of changed.filter((part) => part.dataset.in)) {
    const list = document.getElementById(`cards-${card.dataset.in}`);
    list.insertBefore(card, [...list.children].find((other) => other.dataset.rank > card.dataset.rank) ?? null);
  }
}
