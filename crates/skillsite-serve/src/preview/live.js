// Keeps a page of the preview current: reloads it in place after a rebuild, shows the findings in
// a panel, and says when `dev` has stopped.
"use strict";
{
  /**
   * @typedef {object} State What the server says of the last rebuild.
   * @property {string} site
   * @property {string} seen
   * @property {string} headline
   * @property {string} errors
   * @property {{ first: string[], total: number }} warnings
   *
   * @typedef {object} Message What the panel shows.
   * @property {"error" | "warning"} tone
   * @property {string} headline
   * @property {string} details
   * @property {string} label The button's text while the panel is closed.
   * @property {string} key A closed panel opens again when this changes.
   */

  const { src, dataset } = /** @type {HTMLScriptElement} */ (document.currentScript);
  const RETRY_MS = 1000;
  /** Longer than the server keeps a request waiting, so only a suspended one takes this long. */
  const PATIENCE_MS = 20_000;
  const CLOSED_KEY = `preview.closed ${location.pathname}`;
  const SCROLL_KEY = `preview.scroll ${location.pathname}`;

  /** @type {Message} */
  const STOPPED = {
    tone: "error",
    headline: "skillsite dev has stopped, so this page no longer follows your edits.",
    details: "",
    label: "dev has stopped",
    key: "stopped",
  };

  // The panel

  const panel = document.createElement("aside");
  const bar = panel.appendChild(document.createElement("div"));
  const headline = bar.appendChild(document.createElement("p"));
  const toggle = bar.appendChild(document.createElement("button"));
  const details = panel.appendChild(document.createElement("pre"));
  panel.className = "preview-panel";
  panel.ariaLabel = "Preview";
  headline.role = "alert";
  toggle.className = "button";
  details.tabIndex = 0;

  /** @type {Message | null} */
  let shown = null;

  /** @param {Message | null} message */
  const show = (message) => {
    // Setting the same text again would drop a selection, and have a screen reader repeat it.
    if (JSON.stringify(message) === JSON.stringify(shown)) return;
    shown = message;
    if (!message) {
      panel.remove();
      return;
    }
    panel.dataset.tone = message.tone;
    headline.textContent = message.headline;
    details.textContent = message.details;
    details.hidden = !message.details;
    setClosed(sessionStorage.getItem(CLOSED_KEY) === message.key);
    if (!panel.isConnected) document.body.append(panel);
  };

  /** @param {boolean} isClosed */
  const setClosed = (isClosed) => {
    if (!shown) return;
    panel.toggleAttribute("data-closed", isClosed);
    toggle.textContent = isClosed ? shown.label : "Close";
    toggle.ariaExpanded = String(!isClosed);
    if (isClosed) sessionStorage.setItem(CLOSED_KEY, shown.key);
    else sessionStorage.removeItem(CLOSED_KEY);
  };

  toggle.addEventListener("click", () => setClosed(!panel.hasAttribute("data-closed")));
  document.addEventListener("keydown", (event) => {
    // In a search box, Escape clears the text.
    if (event.key === "Escape" && !(event.target instanceof HTMLInputElement)) setClosed(true);
  });
  // What takes the focus is scrolled clear of the panel.
  new ResizeObserver(() => {
    document.documentElement.style.scrollPaddingBottom = `${panel.offsetHeight}px`;
  }).observe(panel);

  /**
   * @param {State} state
   * @returns {Message | null}
   */
  const messageOf = ({ headline, errors, warnings }) => {
    const parts = errors ? [errors, ...warnings.first] : [...warnings.first];
    const others = warnings.total - warnings.first.length;
    if (others > 0) parts.push(`skillsite check shows ${others} more.`);
    const details = parts.join("\n\n");
    if (errors) return { tone: "error", headline, details, label: "Show errors", key: errors };

    const total = `${warnings.total} ${warnings.total === 1 ? "warning" : "warnings"}`;
    if (headline) return { tone: "warning", headline, details, label: "Show hint", key: headline };
    if (warnings.total === 0) return null;
    // Every edit may move a warning's line, which is no reason to open the panel again.
    return { tone: "warning", headline: total, details, label: `Show ${total}`, key: total };
  };

  // The scroll position
  //
  // While a save is half done, the page may be short or missing. The browser would then forget the
  // position, so it is handed from load to load until the reader scrolls.

  // The catalogue's script shifts the text a little after each load. If the browser scrolled along,
  // that would pass for the reader's doing.
  document.documentElement.style.overflowAnchor = "none";

  const wanted = Number(sessionStorage.getItem(SCROLL_KEY) ?? NaN);
  sessionStorage.removeItem(SCROLL_KEY);
  let reached = NaN;

  const restoreScroll = () => {
    if (Number.isNaN(wanted)) return;
    scrollTo({ top: wanted, behavior: "instant" });
    reached = scrollY;
  };

  const reload = () => {
    // The panel's going can pull the end of a page up, which is not the reader's doing.
    const end = document.documentElement.scrollHeight - innerHeight;
    const hasStayed = Math.abs(scrollY - Math.min(reached, end)) < 1;
    sessionStorage.setItem(SCROLL_KEY, String(hasStayed ? wanted : scrollY));
    // The browser would put back the position of the short page, after ours.
    history.scrollRestoration = "manual";
    location.reload();
  };

  // Following the server

  /**
   * The state once it is another than the one seen, or `null` if the server does not answer.
   * @param {string} seen
   * @returns {Promise<State | null>}
   */
  const nextState = async (seen) => {
    const address = new URL(dataset.skill ? `state/${dataset.skill}` : "state", src);
    address.search = seen;
    try {
      const answer = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS) });
      return answer.ok ? await answer.json() : null;
    } catch {
      return null;
    }
  };

  // A browser has only a few connections to one server, so hidden tabs leave them alone.
  const untilVisible = () =>
    document.hidden &&
    new Promise((done) => document.addEventListener("visibilitychange", done, { once: true }));

  const follow = async () => {
    let seen = "";
    for (;;) {
      // Leaving the page also fails a request, so only a second failure means a stop.
      const state = (await nextState(seen)) ?? (await nextState(""));
      if (state && state.site !== dataset.site) return reload();
      show(state ? messageOf(state) : STOPPED);
      seen = state?.seen ?? "";
      if (!state) await new Promise((done) => setTimeout(done, RETRY_MS));
      await untilVisible();
    }
  };

  restoreScroll();
  // Pictures and the catalogue's own script may have changed the page's height by then.
  addEventListener("load", () => {
    if (scrollY === reached) restoreScroll();
  });
  // Back, and a reload by hand, are left to the browser.
  addEventListener("pagehide", () => {
    if (sessionStorage.getItem(SCROLL_KEY) === null) history.scrollRestoration = "auto";
  });
  follow();
}
