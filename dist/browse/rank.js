// Ranks skills for a request in ordinary words: by a server's search, or by the build's weights.

import { addressOf } from "./dom.js";
import { fold } from "./match.js";

/**
 * weights.json: each word's term, and each term's pairs of a skill's position and a weight.
 * @typedef {{ skills: string[], words: Record<string, number>, terms: number[][] }} Weights
 */

const MAX_RANKED = 20;
const MIN_SHARE_OF_BEST = 0.15;
const MIN_STEM = 4;
const MAX_ENDING = 3;

/** @type {Promise<Weights> | undefined} */
let loadingWeights;

/**
 * What to look up for a query: its words, and in scripts without spaces, its short runs.
 * @param {string} query
 */
function lookups(query) {
  const found = new Set();
  const runs = /([\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]+)|[a-z](?:\+\+|#)|[^\s\p{P}\p{S}\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]+/gu;
  for (const [word, unspaced] of fold(query).normalize("NFC").matchAll(runs)) {
    found.add(word);
    for (let start = 0; unspaced && start < word.length - 1; start++) {
      found.add(word.slice(start, start + 2)).add(word.slice(start, start + 3));
    }
  }
  return /** @type {Set<string>} */ (found);
}

/**
 * The terms of a word: its own, or else that of the stem that it begins with, or else those of the
 * words that it begins.
 * @param {Weights["words"]} words
 * @param {string} word
 */
function termsOf(words, word) {
  if (Object.hasOwn(words, word)) return [words[word]];
  if (word.length < MIN_STEM) return [];
  for (let end = word.length - 1; end >= Math.max(MIN_STEM, word.length - MAX_ENDING); end--) {
    if (Object.hasOwn(words, word.slice(0, end))) return [words[word.slice(0, end)]];
  }
  return Object.keys(words).filter((other) => other.startsWith(word)).map((other) => words[other]);
}

/**
 * The ids that fit a query, best first, by the sum of the weights that the build wrote.
 * @param {Weights} weights
 * @param {string} query
 */
function rankByWeights({ skills, words, terms }, query) {
  /** @type {Map<number, number>} */
  const scores = new Map();
  for (const term of new Set([...lookups(query)].flatMap((word) => termsOf(words, word)))) {
    const pairs = terms[term];
    for (let at = 0; at < pairs.length; at += 2) {
      scores.set(pairs[at], (scores.get(pairs[at]) ?? 0) + pairs[at + 1]);
    }
  }
  const best = [...scores].sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, MAX_RANKED);
  const fitting = best.filter(([, score]) => score > 0 && score >= MIN_SHARE_OF_BEST * best[0][1]);
  return fitting.map(([skill]) => skills[skill]);
}

/**
 * The ids that fit a query, best first, as the server ranks them.
 * @param {string} query
 * @param {string} tag
 */
async function rankByServer(query, tag) {
  const parameters = new URLSearchParams({ q: query, limit: `${MAX_RANKED}`, tag });
  const response = await fetch(addressOf(`../api/search?${parameters}`));
  /** @type {{ skills: { id: string }[] }} */
  const answer = await response.json();
  return answer.skills.map((hit) => hit.id);
}

/**
 * The ids that fit a query, best first, or none if they cannot be had.
 * @param {string} query
 * @param {string} tag
 * @param {{ hasServer: boolean }} site
 */
export async function rank(query, tag, { hasServer }) {
  if (!query.trim()) return [];
  try {
    if (hasServer) return await rankByServer(query, tag);
    loadingWeights ??= fetch(addressOf("weights.json")).then((response) => response.json());
    return rankByWeights(await loadingWeights, query);
  } catch {
    // The next query tries again.
    loadingWeights = undefined;
    return [];
  }
}
