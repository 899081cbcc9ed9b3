// Subscribes this browser to web push, and sends the subscription with the form that asked for it.

import { complain } from "./toast.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("add-device"));
const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));
const unable = /** @type {HTMLElement} */ (document.getElementById("no-push"));

async function subscribe() {
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error("This browser blocks notifications from here. Allow them in its site settings.");
  }
  await navigator.serviceWorker.register(form.dataset.worker ?? "");
  const { pushManager } = await navigator.serviceWorker.ready;
  // An earlier subscription may be bound to a key that the server no longer has.
  await (await pushManager.getSubscription())?.unsubscribe();
  return (await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: form.dataset.key })).toJSON();
}

button.addEventListener("click", async () => {
  button.disabled = true;
  try {
    const { endpoint, keys } = await subscribe();
    for (const [name, value] of Object.entries({ endpoint, ...keys })) {
      /** @type {HTMLInputElement} */ (form.elements.namedItem(name)).value = value ?? "";
    }
    form.submit();
  } catch (failure) {
    button.disabled = false;
    complain(/** @type {Error} */ (failure).message);
  }
});

const able = "PushManager" in window && "serviceWorker" in navigator;
button.hidden = !able;
unable.hidden = able;
