// A headless Chromium that fails on anything a page does wrong, and a plain host for a dist.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

import axe from "axe-core";
import { chromium } from "playwright-core";

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 360, height: 740 };

/** The path at which `host` puts a site. It is no plain word to a shell. */
const SUB_PATH = "/team's/a$b/";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

/** Serves a folder as a static host would, with no headers of ours, and gives its address. */
export async function host(folder) {
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(request.url.split("?")[0]).replace(/\/$/, "/index.html");
    try {
      assert.ok(path.startsWith(SUB_PATH));
      const body = await readFile(join(folder, path.slice(SUB_PATH.length)));
      response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "text/plain" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}${SUB_PATH}`;
}

/**
 * Answers each prompt with the password that `passwordFor` gives for its URL, or else cancels it.
 * Playwright's own credentials would hide how often a reader is asked.
 */
export async function answerPrompts(page, passwordFor) {
  const session = await page.context().newCDPSession(page);
  // A page that closes takes its requests with it.
  const send = (method, parameters) => session.send(method, parameters).catch(() => {});
  session.on("Fetch.requestPaused", ({ requestId }) => send("Fetch.continueRequest", { requestId }));
  session.on("Fetch.authRequired", ({ requestId, request }) => {
    const password = passwordFor(request.url);
    const authChallengeResponse = password
      ? { response: "ProvideCredentials", username: "reader", password }
      : { response: "CancelAuth" };
    send("Fetch.continueWithAuth", { requestId, authChallengeResponse });
  });
  await session.send("Fetch.enable", { handleAuthRequests: true });
}

/** Answers the browser's first prompt for a password as a person would, and cancels any other. */
async function signInOnce(page, password, onPromptAgain) {
  let prompts = 0;
  await answerPrompts(page, (url) => {
    prompts += 1;
    if (prompts === 1) return password;
    onPromptAgain(url);
    return null;
  });
}

/**
 * Runs a scenario, on a private site if there is a token. A console error, a dialog, a second
 * prompt to sign in or a request that leaves the site fails it, unless it takes that from `faults`.
 */
export async function drive(site, scenario, token) {
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  const browser = await chromium.launch({ executablePath, args });
  const faults = [];

  async function open(path, { password = token, ...options } = {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const page = await browser.newPage({ viewport: DESKTOP, permissions, ...options });
    page.setDefaultTimeout(60_000);
    page.on("console", (message) => faults.push(`${page.url()}: ${message.text()}`));
    page.on("pageerror", (error) => faults.push(`${page.url()}: ${error}`));
    page.on("dialog", (dialog) => {
      faults.push(`${page.url()} opened a dialog`);
      dialog.dismiss();
    });
    page.on("request", (request) => {
      const url = request.url().replace(/^http:\/\/[^/]*@/, "http://");
      if (!url.startsWith(site)) faults.push(`${page.url()} loaded ${url}`);
    });
    if (password) await signInOnce(page, password, (url) => faults.push(`asked again for ${url}`));
    await page.goto(URL.canParse(path) ? path : site + path);
    return page;
  }

  try {
    await scenario({ open, site, token, faults });
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}

/** The page has no serious finding of axe-core, and is no wider than the window. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate(() =>
    window.axe.run({ preload: false, resultTypes: ["violations"] }),
  );
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${page.url()}: ${id}: ${nodes[0].html}`);
  assert.deepEqual(serious, []);
  assert.ok(passes.some(({ id }) => id === "color-contrast"));
  await assertFits(page);
}

export async function assertFits(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= page.viewportSize().width, `${page.url()} is ${width} pixels wide`);
}
