// Asks the model through the API, which streams its progress. Hanging up cancels it.

import { sending } from "./forms.js";
import { signIn, unreachable } from "./server.js";

const form = document.getElementById("break-down");
const part = (name) => document.getElementById(`break-down-${name}`);
let call = null;

form.addEventListener("submit", async (event) => {
  if (event.submitter !== part("ask")) return;
  event.preventDefault();
  call = new AbortController();
  setBusy(true);
  part("error").hidden = true;
  const sent = sending(form);
  try {
    const doc = await decompose();
    sent(true);
    location.assign(`${form.dataset.docs}/${doc.name}`);
  } catch (failure) {
    sent(false);
    setBusy(false);
    if (call.signal.aborted) return;
    part("error").textContent = failure.detail ? `${failure.detail[0].toUpperCase()}${failure.detail.slice(1)}.` : unreachable;
    part("error").hidden = false;
  }
});

part("cancel").addEventListener("click", () => call.abort());
addEventListener("pageshow", () => setBusy(false));

function setBusy(busy) {
  part("progress").hidden = !busy;
  part("buttons").hidden = busy;
  if (!call) return;
  part("doing").textContent = "Asking the model…";
  part(busy ? "cancel" : "ask").focus();
}

async function decompose() {
  const fields = new FormData(form);
  const response = await fetch(form.dataset.api, {
    method: "POST",
    headers: { Accept: "application/x-ndjson", "Content-Type": "application/json" },
    body: JSON.stringify({ goal: fields.get("goal"), task_id: fields.get("task"), num_tasks: Number(fields.get("num_tasks")) }),
    signal: call.signal,
  });
  if (response.status === 401) signIn();
  if (!response.ok) throw await response.json();
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let pending = ""; ; ) {
    const { value, done } = await reader.read();
    if (done) throw new Error("the answer broke off");
    const lines = (pending + value).split("\n");
    pending = lines.pop();
    for (const { progress, doc, problem } of lines.map((line) => JSON.parse(line))) {
      if (problem) throw problem;
      if (doc) return doc;
      show(progress);
    }
  }
}

function show({ attempt, tasks, elapsed_s }) {
  const doing = attempt > 1 ? "Asking the model to correct its answer" : "Asking the model";
  const words = tasks > 0 ? `${doing}: ${tasks} ${tasks === 1 ? "task" : "tasks"} so far` : `${doing}…`;
  if (part("doing").textContent !== words) part("doing").textContent = words;
  part("elapsed").textContent = `${elapsed_s} s`;
}
