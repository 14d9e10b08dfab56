// Colours comments, strings, numbers and keywords in blocks of code.

import { element } from "./dom.js";

/** Longer code stays plain, which bounds the work for any input. */
const MAX_COLOURED = 20_000;

const KEYWORDS = `and as async await break case catch class const continue def defer do done elif
  else enum esac except export extends false fi finally fn for from func function if impl import in
  interface lambda let match mut new nil None not null or package private pub public raise return
  self static struct switch then this throw True true False try type use var while with yield`;
const LITERALS = "true false null";
const HASH_COMMENT = /(?<!\S)#.*/;
const SLASH_COMMENT = /(?<![:\w])\/\/.*|\/\*[^]*?(?:\*\/|$)/;

/**
 * @param {RegExp} comment
 * @param {string} keywords
 */
function grammar(comment, keywords) {
  const kinds = {
    comment,
    key: /"[^"\n]*"(?=:)|(?<=(?:^|\n)[ -]{0,40})[\w.-]+(?=:\s)/,
    string: /"""[^]*?"""|"(?:\\.|[^"\\\n])*"|(?<![a-z]{2})'(?:\\.|[^'\\\n])*'/,
    number: /(?<![\w.-])\d[\d._]*(?:e-?\d+)?\b/,
    keyword: new RegExp(`(?<![\\w./-])(?:${keywords.split(/\s+/).join("|")})(?![\\w/-])`),
  };
  const groups = Object.entries(kinds).map(([kind, { source }]) => `(?<${kind}>${source})`);
  return new RegExp(groups.join("|"), "g");
}

/** @type {[RegExp, RegExp][]} */
const GRAMMARS = [
  [/^(py|python|rb|ruby|r|perl)$/i, grammar(HASH_COMMENT, KEYWORDS)],
  [/^(sh|bash|zsh|shell)$/i, grammar(HASH_COMMENT, "case do done elif else esac export fi for if then while")],
  [/^(ya?ml|toml|ini|hcl|dockerfile|makefile)$/i, grammar(HASH_COMMENT, LITERALS)],
  [/^(json[c5l]?|s?css)$/i, grammar(SLASH_COMMENT, LITERALS)],
  [/^sql$/i, grammar(/--.*/, "AND AS BY CREATE FROM GROUP INSERT JOIN ON ORDER SELECT TABLE WHERE")],
  [
    /^([jt]sx?|(java|type)script|rust|rs|go|java|kotlin|swift|c|cpp|csharp|php|solidity)$/i,
    grammar(SLASH_COMMENT, KEYWORDS),
  ],
];

/** @param {HTMLElement} code */
export function colour(code) {
  const [text, language] = [code.textContent, code.parentElement?.dataset.language ?? ""];
  const tokens = GRAMMARS.find(([names]) => names.test(language))?.[1];
  if (!tokens || text.length > MAX_COLOURED) return;
  let done = 0;
  code.replaceChildren();
  for (const { 0: token, index, groups = {} } of text.matchAll(tokens)) {
    const className = Object.keys(groups).find((kind) => groups[kind]);
    code.append(text.slice(done, index), element("span", { className }, token));
    done = index + token.length;
  }
  code.append(text.slice(done));
}
