// Which rows of the list fit a filter, and in which order.

/**
 * One skill in list.json.
 * @typedef {object} Row
 * @property {string} id
 * @property {string} version
 * @property {string} intent
 * @property {number} tokens
 * @property {string} [name]
 * @property {string} [lang]
 * @property {boolean} [deprecated]
 * @property {boolean} [manual_only]
 * @property {string[]} [when_to_use]
 * @property {string[]} [tags]
 * @property {string[]} [keywords]
 * @property {string} [unlisted] Why it has no row of its own, for a skill in unlisted.json.
 */

/**
 * A row with its text folded for matching.
 * @typedef {{ row: Row, names: string, tags: string[], text: string }} Entry
 */

/** A shorter word begins too many others: "ai" is not meant to find "aim". */
const MIN_PREFIX = 3;

/** @param {string} text Case, full-width forms and accents make no difference. */
export function fold(text) {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

/** @param {string} text Its words, each after a space. Scripts without spaces are cut by character. */
function spaced(text) {
  const words = fold(text).match(/[\u0e00-\u0eff\u3000-\u9fff]|[^\s\p{P}\u0e00-\u0eff\u3000-\u9fff]+/gu) ?? [];
  return words.map((word) => ` ${word}`).join("");
}

/**
 * @param {Row} row
 * @returns {Entry}
 */
export function toEntry(row) {
  const { id, name = "", intent, tags = [], keywords = [], when_to_use: cases = [] } = row;
  const names = spaced(`${id} ${name}`);
  const text = names + spaced([intent, tags, keywords, cases].flat().join(" ")) + " ";
  return { row, names, tags: tags.map((tag) => tag.toLowerCase()), text };
}

/**
 * Whether an entry has a word, or one that begins with it, as while it is being typed.
 * @param {Entry} entry
 * @param {string} word As `spaced` gives it.
 */
function hasWord({ names, text }, word) {
  if (word.trim().length >= MIN_PREFIX) return text.includes(word);
  return names.includes(word) || text.includes(`${word} `);
}

/**
 * The rows that have the tag and fit the query. An id that was typed in full comes first, then the
 * ranked skills, then any other that has every word, and last the skills that are not listed.
 * @param {Entry[]} entries
 * @param {string} query
 * @param {string} tag
 * @param {string[]} ranked
 */
export function matching(entries, query, tag, ranked) {
  const typed = query.match(/[^\s_-]+/g) ?? [];
  const words = typed.map(spaced).filter(Boolean);
  if (typed.length > 0 && words.length === 0) return [];
  const typedId = words.join("").trim().replaceAll(" ", "-");
  const places = new Map(ranked.map((id, place) => [id, place + 1])).set(typedId, 0);
  /** @type {Row[][]} */
  const ranks = [];
  for (const entry of entries) {
    const { row, names, tags } = entry;
    if (tag && !tags.includes(tag.toLowerCase())) continue;
    if (row.unlisted && words.length === 0) continue;
    let rank = places.get(row.id);
    if (rank === undefined && words.every((word) => hasWord(entry, word))) {
      const outsideName = words.filter((word) => !names.includes(word)).length;
      rank = ranked.length + 1 + (row.unlisted ? words.length + 1 : outsideName);
    }
    if (rank !== undefined) (ranks[rank] ??= []).push(row);
  }
  return ranks.flat();
}
