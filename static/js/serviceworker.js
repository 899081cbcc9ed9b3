// Shows what the server pushes, and opens its page on a tap. It caches nothing: a board is of use only when it is live.

/**
 * @typedef {{ title: string, body: string, path: string, tag: string }} Notice
 * @typedef {{ waitUntil(work: Promise<unknown>): void, data: { json(): Notice }, notification: Notification }} WorkerEvent
 * @typedef {{ url: string, focus(): Promise<unknown> }} OpenPage
 * @typedef {object} Scope
 * @property {ServiceWorkerRegistration} registration
 * @property {{ matchAll(options: object): Promise<OpenPage[]>, openWindow(url: string): Promise<unknown> }} clients
 * @property {() => Promise<void>} skipWaiting
 * @property {(type: string, listener: (event: WorkerEvent) => void) => void} addEventListener
 */

const worker = /** @type {Scope} */ (/** @type {unknown} */ (globalThis));

/** @param {string} path */
const address = (path) => worker.registration.scope + path.slice(1);

/** @param {string} url */
async function openPage(url) {
  const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const page = pages.find((open) => open.url === url);
  await (page ? page.focus() : worker.clients.openWindow(url));
}

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (event) => {
  const { title, body, path, tag } = event.data.json();
  const options = { body, tag, renotify: tag !== "", data: address(path), icon: address("/static/app/icon-192.png") };
  event.waitUntil(worker.registration.showNotification(title, options));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openPage(event.notification.data));
});
