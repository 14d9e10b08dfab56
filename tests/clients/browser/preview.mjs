// `dev` as an author sees it. Each scenario writes its own skills and starts its own preview.
// Usage, in an empty folder: node preview.mjs SCENARIO PATH_OF_SKILLSITE
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { dirname } from "node:path";
import { createInterface } from "node:readline";

import { PHONE, assertAccessible, drive } from "./driver.mjs";

const [scenario, binary] = process.argv.slice(2);
const NOTES = "skills/notes/SKILL.md";
const LONG = Array.from({ length: 200 }, (_, line) => `Paragraph ${line}.`).join("\n\n");
/** Two names, which is an error. */
const BROKEN = "name: <img src=x>\n";

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  // Replaced whole, so that no rebuild sees half of it.
  writeFileSync("next.tmp", text);
  renameSync("next.tmp", path);
}

function skill(id, body, keys = "") {
  const header = `name: ${id}\ndescription: Take ${id} down. Use when asked to.\n${keys}`;
  write(`skills/${id}/SKILL.md`, `---\n${header}---\n\n${body}\n`);
}

const release = () => execFileSync(binary, ["release"], { stdio: "pipe" });

async function startDev() {
  mkdirSync("skills", { recursive: true });
  const dev = spawn(binary, ["dev", "--listen", "127.0.0.1:0"], { stdio: ["ignore", "pipe", 2] });
  const exited = once(dev, "exit");
  const { value: url } = await createInterface(dev.stdout)[Symbol.asyncIterator]().next();
  assert.ok(url, "dev did not start");
  const stop = async () => {
    dev.kill();
    await exited;
  };
  return { url, stop };
}

async function withPreview(steps) {
  const dev = await startDev();
  try {
    await drive(dev.url, ({ open }) => steps(open));
  } finally {
    await dev.stop();
  }
}

const panel = (page) => page.getByRole("complementary", { name: "Preview" });
const marks = (page) => page.getByRole("complementary", { name: "Not released" });
const shows = (place, text) => place.getByText(text).first().waitFor();

/** Chromium logs each request that fails, and the driver takes any message for a fault. */
const expectFailedRequests = (page) => page.removeAllListeners("console");

async function assertAccessibleInBothSchemes(page) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await assertAccessible(page);
  }
}

const scenarios = {
  async prerelease() {
    skill("notes", "Stable text.");
    release();
    skill("fresh", "Only a beta.", "version: 1.0.0-beta.1\n");
    await withPreview(async (open) => {
      const page = await open("browse/");
      await marks(page).getByRole("link", { name: "fresh" }).click();
      await shows(page.locator("article"), "Only a beta.");

      const notes = await open("browse/notes/");
      skill("notes", "Beta text.", "version: 2.0.0-beta.1\n");
      await shows(notes.locator("article"), "Beta text.");
      await shows(marks(notes), "would make it 2.0.0-beta.1");
      release();
      await marks(notes).waitFor({ state: "detached" });
      await shows(notes.locator("article"), "Beta text.");
      skill("notes", "Later text.", "version: 2.0.0-beta.1\n");
      await shows(marks(notes), "would make it 2.0.0-beta.2");
      await shows(notes.locator("article"), "Later text.");
      await assertAccessibleInBothSchemes(notes);
    });
  },

  async dependencies() {
    skill("base", "The base.");
    skill("sketch", "A sketch.", "draft: true\n");
    skill("notes", "First text.");
    await withPreview(async (open) => {
      const page = await open("browse/notes/");
      skill("notes", "Second text.", "depends_on: {base: ^1}\n");
      await shows(page, "Second text.");
      skill("notes", "Third text.", "depends_on: {sketch: '*'}\n");
      await shows(panel(page), "no valid skill `sketch`");
      await shows(page, "Second text.");
      assert.throws(release, /no valid skill `sketch`/);
    });
  },

  async warnings() {
    skill("notes", "Fine.");
    skill("other", "See [this](other-gone.md).");
    await withPreview(async (open) => {
      const page = await open("browse/notes/");
      skill("notes", "See [this](gone.md).");
      await shows(panel(page), /warning\[.*notes.SKILL.md:6.*gone.md/);
      assert.doesNotMatch(await panel(page).innerText(), /other-gone/);
      await assertAccessibleInBothSchemes(page);

      await panel(page).getByRole("button", { name: "Close" }).click();
      skill("notes", "Moved.\n\nSee [this](gone.md).");
      await shows(page, "Moved.");
      await panel(page).getByRole("button", { name: /^Show \d+ warning/ }).waitFor();

      const list = await open("browse/", { viewport: PHONE });
      await shows(panel(list), /other-gone/);
      await assertAccessible(list);
    });
  },

  async marks() {
    skill("notes", "First text.");
    release();
    skill("sketch", "A sketch.", "draft: true\n");
    await withPreview(async (open) => {
      const draft = await open("browse/sketch/", { viewport: PHONE });
      await shows(marks(draft), /Draft.*draft is set.*1\.0\.0/);
      assert.equal(await draft.locator("dt", { hasText: "Released" }).count(), 0);
      await assertAccessibleInBothSchemes(draft);

      const page = await open("browse/notes/");
      assert.equal(await marks(page).count(), 0);
      skill("notes", "Second text.");
      await shows(marks(page), /Unreleased.*1\.0\.1/);
      assert.equal(await page.locator("dt", { hasText: "Released" }).count(), 0);
      await assertAccessible(await open("browse/"));
      release();
      await marks(page).waitFor({ state: "detached" });
      await shows(page.locator("article"), "Second text.");
    });
  },

  async overlay() {
    skill("notes", LONG);
    await withPreview(async (open) => {
      const pages = [await open("browse/notes/"), await open("browse/notes/", { viewport: PHONE })];
      skill("notes", "Never shown.", BROKEN);
      for (const page of pages) {
        await shows(page.getByRole("alert"), "This is the last good page");
        await shows(panel(page), "name: <img src=x>");
        assert.equal(await panel(page).locator("img").count(), 0);
        assert.ok((await panel(page).boundingBox()).y < page.viewportSize().height);
        await assertAccessibleInBothSchemes(page);

        await page.evaluate(() => scrollTo({ top: 1e6, behavior: "instant" }));
        const content = await page.locator("main").boundingBox();
        assert.ok(content.y + content.height <= (await panel(page).boundingBox()).y + 1);

        await panel(page).getByRole("button", { name: "Close" }).click();
        assert.ok(await panel(page).locator("pre").isHidden());
        await assertAccessible(page);
        await panel(page).getByRole("button", { name: "Show errors" }).click();
        assert.ok(await panel(page).locator("pre").isVisible());
        await page.keyboard.press("Escape");
        assert.ok(await panel(page).locator("pre").isHidden());
      }
      skill("notes", "Never shown.", "name: another error\n");
      await shows(panel(pages[0]), "name: another error");
      skill("notes", "Mended.");
      await shows(pages[0].locator("article"), "Mended.");
      assert.equal(await pages[0].getByText("last good page").count(), 0);
    });
  },

  async stopped() {
    skill("notes", "First text.");
    let dev = await startDev();
    // It holds one address for both runs of `dev`, which no other test can take in between.
    const relay = createServer((browser) => {
      if (!dev) return browser.destroy();
      const server = connect(new URL(dev.url).port, "127.0.0.1");
      browser.on("error", () => server.destroy()).pipe(server);
      server.on("error", () => browser.destroy()).pipe(browser);
    });
    await once(relay.listen(0, "127.0.0.1").unref(), "listening");
    const stop = async () => {
      const running = dev;
      dev = null;
      await running?.stop();
    };
    try {
      await drive(`http://127.0.0.1:${relay.address().port}/`, async ({ open }) => {
        const page = await open("browse/notes/");
        expectFailedRequests(page);
        const sign = page.getByRole("alert").getByText("dev has stopped");
        await stop();
        await sign.waitFor();
        await assertAccessibleInBothSchemes(page);
        dev = await startDev();
        await sign.waitFor({ state: "detached" });

        await stop();
        await sign.waitFor();
        skill("notes", "Written meanwhile.");
        dev = await startDev();
        await shows(page, "Written meanwhile.");
        assert.equal(await sign.count(), 0);
      });
    } finally {
      await stop();
    }
  },

  async scroll() {
    skill("notes", LONG);
    await withPreview(async (open) => {
      const page = await open("browse/notes/");
      expectFailedRequests(page);
      await page.evaluate(() => scrollTo({ top: 3000, behavior: "instant" }));
      // Each step of the save waits until the page has followed it.
      renameSync(NOTES, "backup");
      await page.locator("article").waitFor({ state: "detached" });
      skill("notes", "Half written.");
      await shows(page, "Half written.");
      skill("notes", `${LONG}\n\nSaved.`);
      await shows(page, "Saved.");
      await page.waitForFunction(() => scrollY === 3000);

      // The reader's own scrolling counts for more than the old position, or than the address.
      await page.goto(`${page.url()}#skill.versions`);
      await page.evaluate(() => scrollTo({ top: 1000, behavior: "instant" }));
      skill("notes", `${LONG}\n\nSaved again.`);
      await shows(page, "Saved again.");
      await page.waitForFunction(() => scrollY === 1000);
    });
  },

  async skillignore() {
    write("skillsite.toml", "");
    skill("notes", "The text.");
    write("skills/notes/private.txt", "x");
    await withPreview(async (open) => {
      const file = (await open("browse/notes/")).getByRole("link", { name: "private.txt" });
      await file.waitFor();
      write(".skillignore", "private.txt\n");
      await file.waitFor({ state: "detached" });
    });
  },

  async empty() {
    await withPreview(async (open) => {
      const page = await open("browse/");
      await shows(panel(page), "skillsite new");
      await assertAccessibleInBothSchemes(page);
      execFileSync(binary, ["new", "first-try"], { stdio: "pipe" });
      await marks(page).getByRole("link", { name: "first-try" }).click();
      await shows(marks(page), /Draft.*template/);
    });
  },
};

await scenarios[scenario]();
