// Sees to it that nothing typed in the panel is lost, as htmx sends its forms and morphs in the answers.

import "./contents.js";
import "./mentions.js";
import { noteDrafts } from "./drafts.js";
import { shield, snapshot } from "./fields.js";
import { composing } from "./keys.js";
import { markUnsaved, openTask, panel, redrawn, refresh } from "./panel.js";
import { failureOf, newNonce, parse, unreachable } from "./server.js";
import { complain } from "./toast.js";
import { notUndoable, undoable } from "./undo.js";

const sendings = new WeakMap(); // by htmx's request context
const redraws = new WeakMap();
let behind = false; // a field was skipped only because it had the focus

panel.addEventListener("htmx:config:request", (event) => {
  const { ctx } = event.detail;
  const form = ctx.sourceElement;
  if (!form.matches("form")) return;
  const giveBack = takeDraft(form);
  sendings.set(ctx, { giveBack, sent: snapshot(form) });
});

// takeDraft frees a small form for the next entry, and returns a function that undoes that.
function takeDraft(form) {
  const control = form.querySelector(".draft :is(textarea, input:not([type=hidden]))");
  if (!control) return () => {};
  const [text, nonce] = [control.value, form.elements.nonce.value];
  control.value = "";
  form.elements.nonce.value = newNonce();
  return () => {
    control.value = text + control.value;
    form.elements.nonce.value = nonce;
    noteDrafts(form);
  };
}

function fail(ctx, message) {
  sendings.get(ctx)?.giveBack();
  complain(message);
}

document.addEventListener("htmx:error", ({ detail }) => fail(detail.ctx, unreachable));

function noteChange({ sourceElement: form, text }) {
  const { undo } = parse(text).dataset;
  if (undo) undoable(undo, form.matches("#archive-form") ? "Archived 1 card." : form.matches("#cancel-form, #similar-form, #duplicate-form") && "Closed 1 card.");
  else if (!form.matches("#task-form")) notUndoable();
}

document.addEventListener("htmx:after:request", (event) => {
  const { ctx } = event.detail;
  const { status, headers } = ctx.response;
  if (status < 400) return sendings.has(ctx) && noteChange(ctx);
  if (status < 500 && ctx.text.startsWith("<article")) {
    // A live update can take the form away before its answer comes, and the answer is then not shown.
    const changed = !ctx.sourceElement.isConnected && parse(ctx.text).querySelector("#work-changed");
    if (changed) complain(changed.textContent);
    return;
  }
  event.preventDefault();
  fail(ctx, failureOf(status, headers, ctx.text).message);
});

document.addEventListener("htmx:before:swap", (event) => {
  const { ctx, tasks } = event.detail;
  const task = openTask();
  if (!task || ctx.target !== task) return;
  const fresh = tasks[0].fragment.firstElementChild;
  const sending = sendings.get(ctx);
  if (!sending && Number(fresh.dataset.seq) < Number(task.dataset.seq)) return event.preventDefault();
  // The news that caused this refusal also redraws the panel, which must not take the refusal away unread.
  const changed = !sending && fresh.dataset.work === task.dataset.work && task.querySelector("#work-changed");
  if (changed) fresh.querySelector("#task-body").prepend(changed.cloneNode(true));
  redraws.set(ctx, shield(task, sending?.sent));
});

document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
  if (!redraws.has(ctx)) return;
  behind = redraws.get(ctx)();
  if (sendings.has(ctx) && ctx.sourceElement.isConnected) noteDrafts(ctx.sourceElement);
  redrawn();
  if (ctx.response?.status >= 400) {
    if (document.activeElement === document.body) ctx.sourceElement.querySelector("[aria-invalid]")?.focus();
    panel.querySelector(".clash, .error, .notice.bad")?.scrollIntoView({ block: "nearest" });
  }
  // The Save button leaves with the changes, and would take the focus with it.
  if (document.activeElement.id === "save" && !panel.matches(".unsaved")) panel.focus({ preventScroll: true });
});

panel.addEventListener("input", markUnsaved);

panel.addEventListener("focusout", () => {
  if (behind) refresh();
  behind = false;
});

panel.addEventListener("keydown", (event) => {
  const control = event.target;
  if (event.key !== "Enter" || composing(event) || !control.matches("textarea, select")) return;
  const chosen = control.matches("#task-form select") && !control.selectedOptions[0].defaultSelected;
  if (event.ctrlKey || event.metaKey || chosen || ("enterSends" in control.dataset && !event.shiftKey)) {
    event.preventDefault();
    control.form.requestSubmit();
  }
});

panel.addEventListener("click", (event) => {
  const editor = event.target.closest(":is(.editor, .asks) > summary")?.parentElement;
  if (!editor || editor.open) return;
  event.preventDefault();
  editor.open = true;
  editor.querySelector("textarea")?.focus();
});
