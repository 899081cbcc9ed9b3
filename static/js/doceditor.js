// The document editor: a preview that follows the typing, and a guard on unsaved text.

import { ask } from "./server.js";

const pause = 250;
const form = document.getElementById("doc-form");
const text = form.elements.content;
let unsaved = "unsaved" in form.dataset;
let timer = 0;
let latest = 0;

async function preview() {
  const mine = ++latest;
  const html = await ask(form.dataset.preview, { content: text.value }).catch(() => null);
  if (html !== null && mine === latest) document.getElementById("preview").innerHTML = html;
}

text.addEventListener("input", () => {
  unsaved = "unsaved" in form.dataset || text.value !== text.defaultValue;
  clearTimeout(timer);
  timer = setTimeout(preview, pause);
});

form.addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && (event.key === "s" || event.key === "Enter")) {
    event.preventDefault();
    form.requestSubmit();
  }
});

addEventListener("submit", (event) => (unsaved &&= event.target !== form || event.defaultPrevented));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
