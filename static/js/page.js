// What every page does: local times, menus, copy buttons and forms.

import "./forms.js";
import "./needs.js";
import "./palette.js";
import { composing } from "./keys.js";
import { localise } from "./times.js";
import { toast } from "./toast.js";

localise(document);

// The server needs the reader's date to say what is overdue, and what "tomorrow" is.
document.cookie = `planboard_utc_offset=${-new Date().getTimezoneOffset()}; path=/; max-age=31536000; samesite=lax`;

document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
});

// Escape closes what is on top, and nothing under it.
addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu[open]");
  if (event.key !== "Escape" || composing(event) || !(menu || document.querySelector("dialog[open]"))) return;
  event.stopPropagation();
  menu?.removeAttribute("open");
  menu?.firstElementChild.focus();
}, { capture: true });

// A refused form comes back as a new page, which may be long.
document.querySelector("[aria-invalid]")?.focus();

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  getSelection().selectAllChildren(source);
  try {
    await navigator.clipboard.writeText(source.textContent);
    toast("Copied.");
  } catch {
    // A page served over plain HTTP has no clipboard API.
    toast(document.execCommand("copy") ? "Copied." : "Selected. Copy it with your keyboard.");
  }
});
