// Makes the page's commands work when they are pasted, and gives code a Copy button.

import { addressOf, element } from "./dom.js";

const FEEDBACK_MS = 1500;

/** Asks for the token in the terminal, so that it stands in no page and in no shell's history. */
const READ_TOKEN = "printf 'Token: '; read -rs SKILLSITE_TOKEN; export SKILLSITE_TOKEN; echo";
const CURL_WITH_TOKEN = 'curl -H "Authorization: Bearer $SKILLSITE_TOKEN" ';

/** The site's address as one word of a shell command. */
function siteAddress() {
  const address = addressOf("..").replace(/\/$/, "");
  return /^[\w%:./@+-]+$/.test(address) ? address : `'${address.replaceAll("'", "%27")}'`;
}

/** A server says so in a header of each script, which the browser has in its cache by now. */
async function needsToken() {
  try {
    const response = await fetch(addressOf("commands.js"));
    return response.headers.get("x-needs-token") === "1";
  } catch {
    return false;
  }
}

/** @param {Element[]} commands */
function adaptToPrivateSite(commands) {
  const note = "This site is private. Run this first, and enter your token:";
  commands[0].before(
    element("p", { className: "note" }, note),
    element("pre", { className: "command", tabIndex: 0 }, element("code", {}, READ_TOKEN)),
  );
  for (const command of commands) {
    const text = command.textContent;
    if (text.startsWith("curl ")) {
      command.replaceChildren(element("code", {}, CURL_WITH_TOKEN + text.slice("curl ".length)));
    } else if (!text.startsWith("skillsite ")) {
      // skillsite reads the variable by itself. The other installers send no token.
      command.remove();
    }
  }
}

/** Fills in the site's address, and what a private site needs. */
export async function completeCommands() {
  for (const placeholder of document.querySelectorAll(".command var")) {
    placeholder.replaceWith(siteAddress());
  }
  const commands = [...document.querySelectorAll("pre.command")];
  if (commands.length > 0 && (await needsToken())) adaptToPrivateSite(commands);
}

/** @param {HTMLElement} code */
export function addCopyButton(code) {
  const button = element("button", { type: "button", className: "copy", lang: "en" }, "Copy");
  button.ariaLive = "polite";
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent.trimEnd());
      button.textContent = "Copied";
    } catch {
      // A site on plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), FEEDBACK_MS);
  });
  const block = /** @type {HTMLElement} */ (code.parentElement);
  const wrapper = element("div", { className: "copyable" });
  block.replaceWith(wrapper);
  wrapper.append(block, button);
}
