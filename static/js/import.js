// Previews a file as soon as it is dropped or chosen, and imports it through the API, which streams its progress.

import { newNonce, parse, signIn, unreachable } from "./server.js";

const form = document.getElementById("import");
const part = (name) => document.getElementById(`import-${name}`);
const picker = part("file");
let call = null;
let key = newNonce();

part("preview").hidden = true;
part("go").disabled = true;

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  form.dataset.over = "";
});
document.addEventListener("dragleave", () => delete form.dataset.over);
document.addEventListener("drop", (event) => {
  event.preventDefault();
  delete form.dataset.over;
  if (!event.dataTransfer.files.length || form.inert) return;
  picker.files = event.dataTransfer.files;
  picker.dispatchEvent(new Event("change", { bubbles: true }));
});

form.addEventListener("change", async ({ target }) => {
  if (target === picker || target.name === "sheet") part("result").replaceChildren(); // the columns were another table's
  if (target === picker) part("go").disabled = true; // until this file has its preview
  if (!picker.files.length) return;
  key = newNonce();
  if (picker.files[0].size > form.dataset.maxBytes) return refuse(form.dataset.tooLarge);
  const fields = new FormData(form);
  fields.set("dry_run", "true");
  const answer = await send(form.action, fields, { "HX-Request": "true" });
  if (!answer) return;
  if (answer.status !== 200) return refuse(answer.status ? answer.responseText : unreachable);
  const focused = document.activeElement.id;
  part("result").replaceWith(parse(answer.responseText));
  const { refused, guessed } = part("result").dataset;
  part("go").disabled = !part("summary");
  const field = ["date_order", "sheet", "name", "encoding"].includes(refused) && document.getElementById(refused);
  if (field || guessed !== undefined) part("options").open = true;
  (field || document.getElementById(focused))?.focus();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const fields = new FormData(form);
  const query = new URLSearchParams(new URL(form.action).search);
  for (const name of ["name", "source", "date_order", "sheet", "encoding", "headings", "keep_commands", "columns"]) {
    if (fields.get(name)) query.set(name, fields.getAll(name).join(","));
  }
  query.set("filename", picker.files[0].name);
  form.inert = true;
  const answer = await send(`${form.dataset.api}?${query}`, picker.files[0], { Accept: "application/x-ndjson", "Idempotency-Key": key });
  form.inert = false;
  const last = lastLine(answer.responseText);
  if (last.imported) return finish(last.imported);
  const detail = (last.problem ?? last).detail;
  refuse(detail ? `Nothing was imported: ${detail}.` : unreachable);
});

// finish opens the board, unless that has changed since the preview so that there is more to warn of.
function finish({ plan, warnings }) {
  const board = `${form.dataset.plans}/${plan.id}`;
  if (warnings.length <= Number(part("result").dataset.warnings)) return location.assign(board);
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const notice = make("p", { className: "notice", role: "alert", textContent: "Imported, with warnings that the preview did not have:" });
  const list = make("ul", { className: "import-warnings", tabIndex: 0, ariaLabel: "Warnings" });
  list.append(...warnings.map((textContent) => make("li", { textContent })));
  part("result").replaceChildren(notice, list, make("a", { href: board, textContent: "Open the board" }));
  part("go").disabled = true;
}

// lastLine returns the last whole line of JSON.
function lastLine(text) {
  try {
    return JSON.parse(text.split("\n").at(-2) ?? text);
  } catch {
    return {};
  }
}

// send resolves to the finished request, or to nothing if a later one has taken its place. fetch cannot tell
// how much of a file has gone.
function send(url, body, headers) {
  const earlier = call;
  const request = (call = new XMLHttpRequest());
  earlier?.abort();
  request.open("POST", url);
  for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
  request.upload.onprogress = ({ loaded, total }) => (loaded < total ? show("Sending the file", loaded / total) : show("Reading the file"));
  request.onprogress = () => {
    const { done, total } = lastLine(request.responseText).progress ?? {};
    if (total) show("Importing", done / total);
  };
  show("Sending the file");
  request.send(body);
  return new Promise((resolve) => {
    request.onloadend = () => {
      if (request.status === 401) signIn();
      part("progress").hidden = call === request;
      resolve(call === request && request);
    };
  });
}

function show(doing, share) {
  const [bar, words] = part("progress").children;
  part("progress").hidden = false;
  words.textContent = doing;
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}

function refuse(message) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", role: "alert", textContent: message });
  part("result").querySelector(":scope > .notice")?.remove();
  part("result").prepend(notice);
  notice.scrollIntoView({ block: "nearest" });
}
