// Takes back the reader's own changes, the latest first. The server declines one that someone has written over.

import { apply, board } from "./cards.js";
import { command, element } from "./keys.js";
import { ask, inTurn, newNonce, parse } from "./server.js";
import { complain, toast } from "./toast.js";

const depth = 50;
// Each step has the changes to take back and, once the server has said it, a name. One with no changes cannot be undone.
const done = [];
const undone = [];

function record(step) {
  if (done.push(step) > depth) done.shift();
  undone.length = 0;
}

// undoable notes some changes. With a message, it also offers a button.
export function undoable(changes, message) {
  if (!changes || done.some((step) => step.changes === changes)) return;
  record({ changes });
  if (message) toast(message, { button: buttonFor(undo, done.at(-1)) });
}

// notUndoable notes a comment or a file, so that Undo does not pass over it to something older.
export function notUndoable() {
  if (done.at(-1)?.changes) record({});
}

// write posts to the server, and shows the cards in its answer.
export async function write(url, fields, message) {
  const frame = parse(await ask(url + location.search, fields));
  undoable(frame.dataset.undo, message?.(frame.dataset.undo.split(" ").length));
  apply(frame);
  return frame;
}

const undo = { from: done, to: undone, label: "Undo", past: "Undone" };
const redo = { from: undone, to: done, label: "Redo", past: "Redone" };

const buttonFor = (way, step) => element("button", { value: step.changes, onclick: () => go(way, step) }, way.label);

// go undoes or redoes a step. To the server, a redo is the undoing of an undo.
function go(way, wanted) {
  inTurn(async () => {
    const at = way.from.indexOf(wanted ?? way.from.at(-1));
    if (at < 0) return toast(`There is nothing to ${way.label.toLowerCase()}.`);
    const [step] = way.from.splice(at, 1);
    if (!step.changes) return toast("Your last action cannot be undone. Undo again to take back the one before it.");
    [...document.querySelectorAll(".toast button")].find(({ value }) => value === step.changes)?.parentElement.remove();
    try {
      step.nonce ??= newNonce();
      const frame = parse(await ask(`${board().dataset.plan}/undo${location.search}`, { changes: step.changes, nonce: step.nonce }));
      const reverse = { changes: frame.dataset.undo, name: step.name ?? frame.dataset.undone };
      way.to.push(reverse);
      apply(frame);
      toast(`${way.past}: ${reverse.name}.`, { button: buttonFor(way === undo ? redo : undo, reverse) });
    } catch (failure) {
      if (failure.status === 0 || failure.status >= 500) way.from.splice(at, 0, step);
      complain(failure.message);
    }
  });
}

command("z Ctrl+z", "Undo", () => go(undo));
command("y Ctrl+Shift+z", "Redo", () => go(redo));
