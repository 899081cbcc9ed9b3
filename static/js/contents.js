// Ticks the open card's checklist, and takes its attachments by choice, drop or paste.

import { openTask, panel, refresh } from "./panel.js";
import { ask, inTurn } from "./server.js";
import { complain, toast } from "./toast.js";
import { notUndoable, undoable } from "./undo.js";

function send(url, fields, failed = () => {}) {
  inTurn(async () => {
    try {
      const changes = await ask(url, fields);
      if (changes) undoable(changes);
      else notUndoable();
    } catch (failure) {
      failed();
      complain(failure.message);
    }
    refresh();
  });
}

function attach(files) {
  const form = document.getElementById("attach");
  for (const file of files) {
    if (file.size > Number(form.dataset.most)) {
      complain(`${file.name} is over ${form.dataset.most / 2 ** 20} MB. Attach a smaller file, or link to it.`);
      continue;
    }
    toast(`Attaching ${file.name}…`);
    send(`${form.action}?${new URLSearchParams({ name: file.name })}`, file);
  }
}

panel.addEventListener("change", ({ target }) => {
  if (target.dataset.box) {
    send(`${openTask().dataset.url}/tick`, { box: target.dataset.box, ticked: target.checked }, () => (target.checked = target.defaultChecked));
  } else if (target.type === "file") {
    attach([...target.files]);
    target.value = "";
  }
});

panel.addEventListener("submit", (event) => {
  if (!("detaches" in event.target.dataset)) return;
  event.preventDefault();
  panel.focus();
  send(event.target.action, {});
});

const takesFiles = (transfer) => document.getElementById("attach") && transfer.types.includes("Files");

panel.addEventListener("dragover", (event) => {
  if (!takesFiles(event.dataTransfer)) return;
  event.preventDefault();
  panel.classList.add("receiving");
});

for (const type of ["dragleave", "drop"]) panel.addEventListener(type, () => panel.classList.remove("receiving"));

panel.addEventListener("drop", (event) => {
  if (!takesFiles(event.dataTransfer)) return;
  event.preventDefault();
  attach(event.dataTransfer.files);
});

// Text that is copied from a document comes with a picture of itself, which nobody means to attach.
document.addEventListener("paste", (event) => {
  const { clipboardData } = event;
  if (!takesFiles(clipboardData) || (clipboardData.getData("text/plain") && event.target.matches("input, textarea"))) return;
  event.preventDefault();
  attach(clipboardData.files);
});
