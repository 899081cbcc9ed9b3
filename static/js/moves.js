// Moves cards, by dragging or with Shift and an arrow key. A move shows at once, and is taken back if it fails.

import { board, hold } from "./cards.js";
import { shownCommit } from "./commits.js";
import { explain } from "./keys.js";
import { anonymise, sliding, stillness } from "./motion.js";
import { load } from "./paging.js";
import { inTurn } from "./server.js";
import { complain, toast } from "./toast.js";
import { write } from "./undo.js";

const editable = () => "editable" in board().dataset;

let drag = null;
let justDropped = false;

export function allowDragging() {
  for (const list of board().querySelectorAll(".cards")) {
    Sortable.get(list)?.destroy();
    if (editable()) Sortable.create(list, dragging);
  }
}

const dragging = {
  group: "cards",
  draggable: ".card",
  direction: "vertical",
  // Native dragging looks and behaves differently in each browser.
  forceFallback: true,
  fallbackOnBody: true,
  fallbackTolerance: 4,
  fallbackClass: "carried",
  ghostClass: "lifted",
  // On a touch screen a swipe scrolls, and a long press lifts.
  delay: 250,
  delayOnTouchOnly: true,
  touchStartThreshold: 6,
  scrollSensitivity: 60,
  animation: stillness() ? 0 : 140,

  onStart({ item }) {
    anonymise(Sortable.ghost);
    document.body.classList.add("dragging");
    drag = { release: hold(item), list: item.parentElement, previous: item.previousElementSibling };
  },

  onEnd({ item }) {
    document.body.classList.remove("dragging");
    justDropped = true;
    setTimeout(allowClicks);
    if (!drag) return;
    const { release, list, previous } = drag;
    drag = null;
    if (item.parentElement === list && item.previousElementSibling === previous) release();
    else send(item, release);
  },
};

// Letting go over the card's own link would otherwise open it.
addEventListener("click", (event) => justDropped && event.preventDefault(), { capture: true });
// Chromium runs input ahead of timers, so the next press can come first.
addEventListener("pointerdown", allowClicks, { capture: true });

function allowClicks() {
  if (!justDropped) return;
  document.body.click(); // Sortable may be waiting to swallow a click, and must not get a real one
  justDropped = false;
}

// send asks for a card to go where it now is. It names a neighbour, which means the same on every screen.
function send(card, release) {
  const [previous, next] = [card.previousElementSibling, card.nextElementSibling];
  const to = { status: card.parentElement.dataset.list, commit: shownCommit(card) };
  if (previous) to.after = previous.dataset.taskId;
  else if (next) to.before = next.dataset.taskId;
  const { lane } = card.parentElement.dataset;
  const entering = to.status !== card.dataset.in;
  inTurn(async () => {
    try {
      if (board().dataset.lanes && lane !== card.dataset.lane) to.lane = lane;
      await write(`${card.firstElementChild.href}/move`, to);
      card.dataset.lane = lane; // for the next move, if it is still held
      if (entering && document.getElementById(`count-${to.status}`).matches(".over")) toast(`${nameOf(to.status)} is now over its WIP limit.`);
    } catch (failure) {
      complain(`${numberOf(card)} was not moved. ${failure.message}`);
    } finally {
      release();
    }
  });
}

const numberOf = (card) => card.querySelector(".number").textContent;

const nameOf = (column) => document.getElementById(`heading-${column}`).textContent;

explain("Arrows", "Go to a card nearby");
explain("Shift arrows", "Move the card");

const steps = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

document.addEventListener("keydown", (event) => {
  const card = event.target.closest?.("#board .card");
  const step = steps[event.key];
  if (!card || !step || drag || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!event.shiftKey) focusBeside(card, step);
  else if (editable()) nudge(card, step);
});

function whereabouts(card) {
  const lists = [...card.closest(".lane, .columns").querySelectorAll(".column:not(.folded) .cards")];
  return { lists, column: lists.indexOf(card.parentElement), row: [...card.parentElement.children].indexOf(card) };
}

// beyond returns the lists of a card's column in the lanes above or below, nearest first.
function beyond(card, down) {
  const lists = [...board().querySelectorAll(`[data-list="${card.parentElement.dataset.list}"]`)];
  if (down < 0) lists.reverse();
  return lists.slice(lists.indexOf(card.parentElement) + 1);
}

function focusBeside(card, [across, down]) {
  const { lists, column, row } = whereabouts(card);
  if (down && !card.parentElement.children[row + down]) {
    return [...(beyond(card, down).find((list) => list.children.length > 0)?.children ?? [])].at(down < 0 ? -1 : 0)?.firstElementChild.focus();
  }
  let at = column + across;
  while (across && lists[at]?.children.length === 0) at += across;
  const cards = lists[at]?.children ?? [];
  cards[Math.min(row + down, cards.length - 1)]?.firstElementChild.focus();
}

async function nudge(card, [across, down]) {
  const more = () => down > 0 && !card.nextElementSibling && card.parentElement?.nextElementSibling;
  if (more()) await load(more(), true); // the card's next place is after one that has yet to load
  if (more() || !card.isConnected) return;
  const { lists, column, row } = whereabouts(card);
  const leavesLane = down && !card.parentElement.children[row + down];
  const list = leavesLane ? beyond(card, down)[0] : lists[column + across];
  if (!list) return;
  const others = [...list.children].filter((other) => other !== card);
  const release = hold(card);
  sliding(() => list.insertBefore(card, others[leavesLane && down > 0 ? 0 : leavesLane ? -1 : row + down] ?? null));
  card.firstElementChild.focus();
  const name = list.ariaLabel ?? nameOf(list.dataset.list);
  document.getElementById("announcer").textContent = `${numberOf(card)} is now number ${whereabouts(card).row + 1} in ${name}.`;
  send(card, release);
}
