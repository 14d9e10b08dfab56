// What the catalogue gains with JavaScript. Every page reads whole without it.

import { colour } from "./colour.js";
import { addCopyButton, completeCommands } from "./commands.js";
import { element } from "./dom.js";

/** Where the stylesheet has room for a second column. */
const WIDE = matchMedia("(width >= 56rem)");

/** @param {HTMLInputElement} input */
function enableShortcut(input) {
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== input && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      input.focus();
      input.select();
    }
  });
}

/**
 * Puts the table of contents before the text, where a keyboard and a phone reach it first, and
 * folds it where it has no column of its own.
 * @param {Element} contents
 */
function foldContents(contents) {
  const [heading, ...entries] = contents.children;
  const summary = element("summary", {}, heading);
  const details = element("details", { open: WIDE.matches }, summary, ...entries);
  contents.append(details);
  document.querySelector(".content")?.before(contents);
  WIDE.addEventListener("change", () => (details.open = WIDE.matches));
}

function blocksOfCode() {
  return /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("pre > code"));
}

const input = document.querySelector("input");
if (input) enableShortcut(input);
const contents = document.querySelector(".contents");
if (contents) foldContents(contents);
if (document.querySelector(".skills")) import("./filter.js").then((it) => it.enableFilter());
blocksOfCode().forEach(colour);
await completeCommands();
blocksOfCode().forEach(addCopyButton);
