/* global window, document, Document, top, MutationObserver, requestAnimationFrame */

/**
 * Runs in every frame of the window. code-server serves webviews from the workbench's origin, so all share `top.probe`.
 * Times are milliseconds since 1970, which other processes can compare with their own.
 */
export function probe() {
  const shared = (top.probe ??= { inputAt: 0, keys: [], tokens: [] });
  const now = () => performance.timeOrigin + performance.now();

  /** A message that is posted in a frame's callback arrives once that frame is laid out and painted. */
  function afterPaint(report) {
    requestAnimationFrame(() => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => report(now());
      port2.postMessage(0);
    });
  }

  function onInput({ type, timeStamp, isTrusted }) {
    // A webview hands a copy of each key on to the workbench.
    if (!isTrusted) return;
    const at = (shared.inputAt = performance.timeOrigin + timeStamp);
    if (type === 'keydown') afterPaint((painted) => shared.keys.push(painted - at));
  }

  function reach() {
    const { resolve } = shared.awaited;
    shared.awaited = undefined;
    afterPaint((painted) => resolve(painted - shared.inputAt));
  }

  /** The rows for two queries can be the same, so the page alone does not show that an answer has come. */
  function onMessage({ data }) {
    const query = shared.awaited?.suggestionsFor;
    if (query !== undefined && Array.isArray(data) && data.some((event) => event.query === query)) reach();
  }

  function look() {
    const { selector, text = '' } = shared.awaited ?? {};
    const found = selector ? [...document.querySelectorAll(selector)] : [];
    if (found.some(({ textContent }) => textContent.includes(text)) && document.hasFocus()) reach();
    if (!shared.followsTokens) return;
    const newest = [...document.querySelectorAll('.row')].at(-1)?.textContent.match(/token\d+/g)?.length;
    if (newest) afterPaint((painted) => shared.tokens.push({ count: newest, painted }));
  }

  function listen() {
    for (const type of ['keydown', 'click']) window.addEventListener(type, onInput, true);
  }
  if (window === top) return listen();

  // A webview's page is written with `document.open`, which removes every listener.
  const { close } = Document.prototype;
  Document.prototype.close = function () {
    listen();
    window.addEventListener('focus', look, true);
    window.addEventListener('message', onMessage);
    new MutationObserver(look).observe(document, { childList: true, characterData: true, subtree: true });
    close.call(this);
  };
}
