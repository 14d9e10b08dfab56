// The rows of all pages of the list: loading them, and their markup.

import { addressOf, element } from "./dom.js";
import { toEntry } from "./match.js";

/** @typedef {import("./match.js").Row} Row */

/**
 * @typedef {object} Rows
 * @property {import("./match.js").Entry[]} entries The listed skills, then the others.
 * @property {number} listed How many are listed.
 * @property {boolean} hasServer Whether the site has a search to ask.
 */

/** @type {Promise<Rows | undefined> | undefined} */
let loading;

/** @returns {Promise<Rows>} */
async function fetchRows() {
  const [list, others] = await Promise.all([
    fetch(addressOf("list.json")),
    fetch(addressOf("unlisted.json")),
  ]);
  /** @type {Row[]} */
  const rows = await list.json();
  const listed = rows.length;
  for (const [id, unlisted] of Object.entries(await others.json())) {
    rows.push({ id, unlisted, version: "", intent: "", tokens: 0 });
  }
  const hasServer = list.headers.get("link")?.includes("<../api/search>") ?? false;
  return { entries: rows.map(toEntry), listed, hasServer };
}

/** Loads the rows once. After a failure it gives nothing, and the next call tries again. */
export function loadRows() {
  loading ??= fetchRows().catch(() => (loading = undefined));
  return loading;
}

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en");
}

/** @param {string} tag */
function tagLink(tag) {
  return element("a", { className: "tag", href: `./?${new URLSearchParams({ tag })}` }, tag);
}

/** @param {Row} row The same markup as the page's own rows have. */
export function rowItem(row) {
  const { id, name, deprecated, manual_only, version, tokens, intent, tags, lang, unlisted } = row;
  const heading = element("p", { className: "heading" }, element("a", { href: `${id}/` }, id), " ");
  if (unlisted) {
    heading.append(element("span", { className: `badge ${unlisted}` }, unlisted));
    return element("li", {}, heading);
  }
  if (name) heading.append(element("span", { className: "name" }, name), " ");
  if (deprecated) {
    heading.append(element("span", { className: "badge deprecated" }, "deprecated"), " ");
  }
  if (manual_only) heading.append(element("span", { className: "badge" }, "manual only"), " ");
  heading.append(element("small", {}, `${version} · ${grouped(tokens)} tokens`));
  const summary = element("p", { className: "summary" }, intent);
  const item = element("li", lang ? { lang } : {}, heading, summary);
  if (tags) {
    const links = item.appendChild(element("p", { className: "tags" }));
    for (const tag of tags) links.append(tagLink(tag), " ");
  }
  return item;
}
