// The pages of files and versions, and the feed, as a reviewer uses them. The site is made by
// tests/e2e/catalogue/reading.rs.
// Usage: node reading.mjs FOLDER|URL [TOKEN]
import assert from "node:assert/strict";

import { DESKTOP, PHONE, assertAccessible, drive, host } from "./driver.mjs";

const link = (page, name) => page.getByRole("link", { name, exact: true }).first();

/** Follows a link by the keyboard, and waits for the page with that heading. */
async function follow(page, locator, heading) {
  await locator.press("Enter");
  await page.getByRole("heading", { level: 1, name: heading }).waitFor();
  await page.waitForLoadState();
}

async function readFilesAndVersions(page) {
  await assertAccessible(page);
  await follow(page, link(page, "the guide"), "references/guide.md");
  assert.equal(await page.locator(":target").textContent(), "第二步");
  assert.match(await page.locator("article").innerText(), /指南\s+Third wording/);
  await assertAccessible(page);
  await follow(page, link(page, "steady.md"), "references/steady.md");
  await follow(page, link(page, "All files"), "notes 2.0.0");

  await follow(page, link(page, "Diff"), "notes 2.0.0");
  await page.getByRole("heading", { name: "Changes since 1.0.1" }).waitFor();
  assert.deepEqual(await page.locator("ins mark").allTextContents(), ["two ", "Third "]);
  await assertAccessible(page);
  await page.goBack();

  await follow(page, link(page, "1.0.0"), "notes 1.0.0");
  assert.match(await page.locator("article").innerText(), /Wait ten seconds/);
  await assertAccessible(page);
  await follow(page, link(page, "the guide"), "references/guide.md");
  assert.match(await page.locator("article").innerText(), /First wording/);
  const raw = await link(page, "Raw file").evaluate(async (a) => (await fetch(a.href)).text());
  assert.ok(raw.startsWith("# 指南\n\nFirst wording"));
  await follow(page, link(page, "back"), "notes 1.0.0");
  await follow(page, link(page, "chart"), "chart 1.0.0");
}

/** Finds the feed as a feed reader would, and gives what the browser's XML parser makes of it. */
function readFeed(page) {
  return page.locator('link[type="application/atom+xml"]').evaluate(async ({ href }) => {
    const text = await (await fetch(href)).text();
    const feed = new DOMParser().parseFromString(text, "application/xml").documentElement;
    const entries = [...feed.querySelectorAll("entry")].map((entry) => ({
      title: entry.querySelector("title").textContent,
      address: new URL(entry.querySelector("link").getAttribute("href"), href).href,
    }));
    const isWellFormed = feed.querySelector("parsererror") === null;
    return { namespace: feed.namespaceURI, isWellFormed, entries };
  });
}

const [place, token] = process.argv.slice(2);
const site = place.startsWith("http") ? new URL(place).href : await host(place);
await drive(site, async ({ open }) => {
  await readFilesAndVersions(await open("browse/notes/", { viewport: DESKTOP }));
  await readFilesAndVersions(await open("browse/notes/", { viewport: PHONE, colorScheme: "dark" }));

  const page = await open("browse/");
  const { namespace, isWellFormed, entries } = await readFeed(page);
  assert.equal(namespace, "http://www.w3.org/2005/Atom");
  assert.ok(isWellFormed);
  await page.goto(entries.find(({ title }) => title === "notes 1.0.1 released").address);
  assert.match(await page.locator(":target").innerText(), /Quicker/);
}, token);
