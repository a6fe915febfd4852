/** Has the service worker keep the site whose root is at the relative address `root`. */
export function keepForOffline(root: string): void {
  // Outside HTTPS and localhost, and in some private windows, there is no service worker, and the site needs the network.
  Promise.resolve()
    .then(() => navigator.serviceWorker.register(`${root}service-worker.js`))
    .then(({ active }) => active?.postMessage("opened"))
    .catch(() => {});
}

function askForFrontEnd(): void {
  navigator.serviceWorker.ready.then(({ active }) => active?.postMessage("front end"));
}

/** The page may have fetched it before there was a service worker to see that, or under that of an older version. */
export function keepFrontEndForOffline(): void {
  Promise.resolve()
    .then(() => {
      askForFrontEnd();
      navigator.serviceWorker.addEventListener("controllerchange", askForFrontEnd);
    })
    .catch(() => {});
}
