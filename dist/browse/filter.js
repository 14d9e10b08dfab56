// Filters the list as the reader types or picks a tag.
//
// The filter is kept in the address, so it can be shared. How far the reader got in its matches is
// kept in the history, so Back returns there.

import { element, part } from "./dom.js";
import { matching } from "./match.js";
import { rank } from "./rank.js";
import { grouped, loadRows, rowItem } from "./rows.js";

/**
 * How many rows were shown, which had the focus, and how far the page was scrolled.
 * @typedef {{ shown: number, focused: number, scrolled: number }} Position
 */

/** A server is asked once the reader pauses, so that its log has requests and not keystrokes. */
const PAUSE_MS = 250;

const input = /** @type {HTMLInputElement} */ (part(".search input"));
const list = part(".skills");
const status = part(".status");
const more = part(".more");
const main = part("main");
const unfiltered = { rows: [...list.children], status: status.textContent };
const step = Number(list.dataset.step);

let tag = "";
/** @type {import("./match.js").Row[]} */
let matches = [];
/** Counts the updates, so that a slow one cannot overwrite a later one. */
let updates = 0;

function isFiltering() {
  return Boolean(input.value.trim() || tag);
}

/** @param {HTMLAnchorElement} link */
function tagOf(link) {
  return new URL(link.href).searchParams.get("tag") ?? "";
}

function filterInAddress() {
  const parameters = new URLSearchParams(location.search);
  return { q: parameters.get("q") ?? "", tag: parameters.get("tag") ?? "" };
}

/** The page's address with the filter as it now stands. */
function address() {
  const url = new URL(document.URL);
  const filter = Object.entries({ q: input.value, tag }).filter(([, value]) => value);
  url.search = String(new URLSearchParams(filter));
  url.hash = "";
  return url;
}

/** @param {Element | null | undefined} row */
function focusRow(row) {
  (row?.querySelector("a") ?? input).focus();
}

/** @param {number} count */
function showMore(count) {
  const shown = list.childElementCount;
  list.append(...matches.slice(shown, shown + count).map(rowItem));
  more.hidden = list.childElementCount >= matches.length;
}

/** @param {number} total */
function describeMatches(total) {
  const unlisted = matches.filter((row) => row.unlisted).length;
  let text = `${grouped(matches.length - unlisted)} of ${grouped(total)} match`;
  if (tag) text += ` the tag ${tag}`;
  if (unlisted > 0) text += `, and ${grouped(unlisted)} not listed`;
  return text;
}

/**
 * @param {import("./rows.js").Rows | undefined} rows
 * @param {string[]} ranked
 */
function render(rows, ranked) {
  main.classList.toggle("filtering", isFiltering());
  if (isFiltering()) {
    matches = matching(rows?.entries ?? [], input.value, tag, ranked);
    list.replaceChildren();
    showMore(step);
    status.textContent = rows ? describeMatches(rows.listed) : "The list could not be loaded.";
    status.append(" ", element("button", { type: "button", onclick: clear }, "Clear the filter"));
  } else {
    list.replaceChildren(...unfiltered.rows);
    status.textContent = unfiltered.status;
    more.hidden = true;
  }
  for (const link of document.querySelector(".filters")?.querySelectorAll("a") ?? []) {
    link.ariaCurrent = tagOf(link).toLowerCase() === tag.toLowerCase() ? "true" : null;
  }
}

/** Shows what fits the filter, and says whether no later update has taken over. */
async function update({ isTyping = false } = {}) {
  const number = ++updates;
  const rows = isFiltering() ? await loadRows() : undefined;
  if (isTyping && rows?.hasServer) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  if (number !== updates) return false;
  const ranked = rows ? await rank(input.value, tag, rows) : [];
  if (number !== updates) return false;
  // Typing changes the address here and not at each key, since browsers limit how often it may.
  if (isTyping) history.replaceState(null, "", address());
  render(rows, ranked);
  return true;
}

/**
 * Makes a change of the filter that Back can undo.
 * @param {string} newTag
 * @param {string} query
 */
function navigate(newTag, query) {
  history.replaceState(position(), "", address());
  tag = newTag;
  input.value = query;
  history.pushState(null, "", address());
  return update();
}

function clear() {
  navigate("", "");
  input.focus();
}

/** @returns {Position} */
function position() {
  const focused = [...list.children].findIndex((row) => row.contains(document.activeElement));
  return { shown: list.childElementCount, focused, scrolled: scrollY };
}

function rememberPosition() {
  if (isFiltering()) history.replaceState(position(), "");
}

/** Shows the filter in the address. The browser cannot return to rows that it has yet to get. */
async function restore() {
  /** @type {Position | null} */
  const saved = history.state;
  const asked = filterInAddress();
  input.value = asked.q;
  tag = asked.tag;
  if (!(await update()) || !saved) return;
  if (isFiltering()) showMore(saved.shown - list.childElementCount);
  list.children[saved.focused]?.querySelector("a")?.focus({ preventScroll: true });
  scrollTo(0, saved.scrolled);
}

/** @param {MouseEvent} event */
async function onClick(event) {
  const link = event.target instanceof Element && event.target.closest(".tag");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!(link instanceof HTMLAnchorElement) || opensElsewhere) {
    rememberPosition();
    return;
  }
  event.preventDefault();
  const isInRow = list.contains(link);
  const isShown = await navigate(link.ariaCurrent ? "" : tagOf(link), input.value);
  if (isShown && isInRow) focusRow(list.firstElementChild);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const row = document.activeElement?.closest(".skills > li");
  if (event.isComposing || (!row && event.target !== input)) return;
  if (event.key === "ArrowDown") {
    focusRow(row ? (row.nextElementSibling ?? row) : list.firstElementChild);
  } else if (event.key === "ArrowUp" && row) {
    focusRow(row.previousElementSibling);
  } else {
    return;
  }
  event.preventDefault();
}

export function enableFilter() {
  input.addEventListener("focus", loadRows);
  input.addEventListener("input", () => update({ isTyping: true }));
  input.form?.addEventListener("submit", async (event) => {
    event.preventDefault();
    history.replaceState(null, "", address());
    if (await update()) focusRow(list.firstElementChild);
  });
  more.addEventListener("click", () => {
    const last = list.lastElementChild;
    showMore(step);
    focusRow(last?.nextElementSibling);
  });
  main.addEventListener("click", onClick);
  main.addEventListener("keydown", onKey);
  addEventListener("popstate", () => {
    // A link to a place on the page leaves the filter as it is.
    const asked = filterInAddress();
    if (asked.q !== input.value || asked.tag !== tag) restore();
  });

  const asked = filterInAddress();
  if (asked.q || asked.tag) {
    restore();
  } else if (input.value) {
    // The reader was quicker than this script.
    update({ isTyping: true });
  }
}
