// Reloads the page after a rebuild, and shows the errors of one that failed.
"use strict";
{
  const { src, dataset } = /** @type {HTMLScriptElement} */ (document.currentScript);
  const RETRY_MS = 1000;

  const panel = document.createElement("pre");
  panel.id = "preview.errors";
  panel.role = "alert";
  panel.tabIndex = 0;
  // The page's policy forbids inline styles, but not those that a script sets.
  panel.style.cssText = `position: fixed; inset: auto 0 0; z-index: 1000; max-height: 60vh;
    overflow: auto; margin: 0; padding: 1rem; border: 0; border-top: 4px solid #e5484d;
    border-radius: 0; background: #1c1517; color: #f4eeef; white-space: pre-wrap;
    font: 14px/1.5 ui-monospace, monospace`;

  /** @param {string} errors */
  const show = (errors) => {
    panel.textContent = errors;
    if (errors) document.body.append(panel);
    else panel.remove();
  };

  // A browser has only a few connections to one server, so hidden tabs leave them alone.
  const untilVisible = () =>
    document.hidden &&
    new Promise((done) => document.addEventListener("visibilitychange", done, { once: true }));

  const follow = async () => {
    for (let seen = ""; ; await untilVisible()) {
      try {
        const answer = await fetch(new URL(`state?${seen}`, src));
        if (!answer.ok) throw new Error(answer.statusText);
        /** @type {{ site: string, errors: string, seen: string }} */
        const state = await answer.json();
        if (state.site !== dataset.site) return location.reload();
        show(state.errors);
        seen = state.seen;
      } catch {
        await new Promise((done) => setTimeout(done, RETRY_MS));
      }
    }
  };
  follow();
}
