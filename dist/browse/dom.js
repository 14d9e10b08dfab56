// Making and finding elements. Authors' text only ever becomes text nodes.

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Partial<HTMLElementTagNameMap[Name]>} properties
 * @param {(Node | string)[]} children
 */
export function element(name, properties, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
}

/** @param {string} selector An element that the page is known to have. */
export function part(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * The address of a file beside the scripts. A page may have been opened with a name and a token in
 * its address, which `fetch` refuses and no command may show.
 * @param {string} path
 */
export function addressOf(path) {
  const url = new URL(path, import.meta.url);
  url.username = "";
  url.password = "";
  return url.href;
}
