// Signing in to a private site, and being refused.
import assert from "node:assert/strict";

import { PHONE, answerPrompts, assertAccessible } from "../driver.mjs";
import { filter } from "./reader.mjs";

/** The page of `file-read` has its styles, its script and its image, and leads on to a search. */
async function assertWhole(page, token) {
  await page.locator(".install .copy").first().waitFor();
  assert.equal(await page.locator(".bar").evaluate((bar) => getComputedStyle(bar).display), "flex");
  await page.getByAltText("流程").scrollIntoViewIfNeeded();
  await page.waitForFunction(() => document.querySelector("img").naturalWidth > 0);
  assert.match(await page.locator(".install").innerText(), /Bearer \$SKILLSITE_TOKEN/);
  assert.ok(!(await page.content()).includes(token));
  await assertAccessible(page);
  await page.locator(".brand").click();
  assert.deepEqual(await filter(page, "proofread", "1 of 4"), ["audit"]);
}

export async function deepLink({ open, site, token }) {
  await assertWhole(await open("browse/file-read/"), token);
  await assertWhole(await open("browse/file-read"), token);

  const page = await open("skills/file-read/2.0.0/flow.svg");
  await page.goto(`${site}browse/file-read/`);
  await assertWhole(page, token);

  const withLogin = site.replace("://", `://reader:${token}@`);
  await assertWhole(await open(`${withLogin}browse/file-read/`, { password: "" }), token);
}

export async function failedSignIn({ open, faults }) {
  for (const colorScheme of ["light", "dark"]) {
    const page = await open("browse/file-read/", { password: "wrong", viewport: PHONE, colorScheme });
    await page.getByRole("heading", { name: "Sign in" }).waitFor();
    assert.match(await page.locator("main").innerText(), /a token as the password/);
    await assertAccessible(page);
    const [prompt, ...logged] = faults.splice(0);
    assert.match(prompt, /^asked again/);
    for (const message of logged) assert.match(message, /status of 401/);
  }
}

/** The server has the audiences `a` and `b`, whose tokens are `key-of-a` and `key-of-b`. */
export async function twoAudiences({ open, site }) {
  const page = await open("about:blank");
  const asked = [];
  await answerPrompts(page, (url) => {
    const audience = new URL(url).pathname.split("/")[1];
    asked.push(audience);
    return `key-of-${audience}`;
  });
  for (const audience of ["a", "b", "a", "b"]) {
    await page.goto(`${site}${audience}/browse/file-read/`);
    await assertWhole(page, `key-of-${audience}`);
  }
  assert.deepEqual(asked, ["a", "b"]);
}

export async function tooFast({ open, faults }) {
  const page = await open("browse/", { viewport: PHONE });
  await page.getByRole("heading", { name: "Too many requests" }).waitFor();
  await assertAccessible(page);
  for (const message of faults.splice(0)) assert.match(message, /status of 429/);
}
