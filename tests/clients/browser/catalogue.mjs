// The catalogue as a reader uses it. The sites are made by tests/e2e/catalogue.
// Usage: node catalogue.mjs SCENARIO FOLDER|URL [TOKEN]
import assert from "node:assert/strict";

import * as back from "./catalogue/back.mjs";
import * as commands from "./catalogue/commands.mjs";
import * as layout from "./catalogue/layout.mjs";
import { filter, focused, ids, listed, tabTo } from "./catalogue/reader.mjs";
import * as signIn from "./catalogue/sign-in.mjs";
import { DESKTOP, PHONE, assertAccessible, assertFits, drive, host } from "./driver.mjs";

const scenarios = {
  ...back,
  ...commands,
  ...layout,
  ...signIn,

  async filter({ open, site }) {
    const page = await open("browse/");
    const all = ["audit", "file-read", "old-reader", "read"];
    assert.deepEqual(await ids(page), all);
    const rendered = await page.locator(".skills li").allInnerTexts();

    assert.deepEqual(await filter(page, "-", "4 of 4"), all);
    assert.deepEqual(await page.locator(".skills li").allInnerTexts(), rendered);
    assert.deepEqual(await filter(page, "文本", "1 of 4"), ["file-read"]);
    assert.deepEqual(await filter(page, "ＲＥＡＤ", "3 of 4"), ["read", ...all.slice(1, 3)]);
    assert.deepEqual(await filter(page, "resume audit", "1 of 4"), ["audit"]);
    assert.deepEqual(await filter(page, "(.*", "0 of 4"), []);
    await page.getByRole("button", { name: "Clear the filter" }).click();
    assert.deepEqual(await listed(page, "4 skills"), all);

    const tag = page.getByRole("navigation", { name: "Tags" }).getByRole("link", { name: "C++ 2" });
    await tag.click();
    assert.deepEqual(await listed(page, "2 of 4"), ["audit", "file-read"]);
    assert.deepEqual(await filter(page, "file", "1 of 4"), ["file-read"]);
    assert.equal(page.url(), `${site}browse/?q=file&tag=C%2B%2B`);
    await page.reload();
    assert.deepEqual(await listed(page, "1 of 4"), ["file-read"]);
    await tag.click();
    await page.waitForURL(`${site}browse/?q=file`);
  },

  async sentence({ open }) {
    const page = await open("browse/");
    assert.deepEqual(await filter(page, "my Postgres queries are slow?", "2 of 3"), ["tuning", "schema"]);
    assert.deepEqual(await filter(page, "ai", "0 of 3"), []);
    assert.deepEqual(await filter(page, "帮我写一份周报", "1 of 3"), ["weekly"]);
    assert.deepEqual(await filter(page, "constructor", "0 of 3"), []);
    assert.deepEqual(await filter(page, "sch", "1 of 3"), ["schema"]);
    await assertAccessible(page);
  },

  async retired({ open, site }) {
    const page = await open("browse/");
    assert.deepEqual(await filter(page, "gone", "0 of 4 match, and 1 not listed"), ["gone"]);
    assert.equal(await page.locator(".skills .badge").textContent(), "retired");
    await assertAccessible(page);
    const link = await page.getByRole("link", { name: "gone" }).evaluate((a) => a.href);
    assert.equal(link, `${site}browse/gone/`);
  },

  async typo({ open }) {
    const page = await open("browse/");
    assert.deepEqual(await filter(page, "desing", "1 of 3"), ["schema"]);
  },

  async navigate({ open, site, token }) {
    const page = await open("");
    await page.waitForURL(`${site}browse/`);
    await filter(page, "audit", "1 of 4");
    await page.getByRole("link", { name: "audit" }).click();
    await page.waitForURL(`${site}browse/audit/`);
    await page.goBack();
    assert.deepEqual(await listed(page, "1 of 4"), ["audit"]);

    await page.goto(`${site}browse/old-reader/`);
    await page.getByRole("note").getByRole("link", { name: "file-read" }).click();
    await page.getByRole("heading", { name: "读取文本文件" }).waitFor();
    await page.getByRole("link", { name: "Versions" }).click();
    assert.equal(await page.locator(":target").textContent(), "Versions");
    await page.getByRole("link", { name: "大文件一节" }).click();
    await page.locator("h2:target", { hasText: "大文件" }).waitFor();
    await page.getByAltText("流程").scrollIntoViewIfNeeded();
    await page.waitForFunction(() => document.querySelector("img").naturalWidth > 0);

    const raw = await page.getByRole("link", { name: "Raw SKILL.md" }).evaluate((a) => a.href);
    const headers = token ? { authorization: `Bearer ${token}` } : {};
    assert.match(await (await page.request.get(raw, { headers })).text(), /^---\nname: file-read\n/);
    await page.getByRole("link", { name: "文件", exact: true }).click();
    assert.deepEqual(await listed(page, "1 of 4"), ["file-read"]);
  },

  async keyboard({ open, site }) {
    const page = await open("browse/audit/");
    await page.keyboard.press("Tab");
    assert.equal(await focused(page), "Skip to the content");
    await page.keyboard.type("/read\n");
    const [, second] = await listed(page, "3 of 4");
    for (const key of ["/", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp"]) {
      await page.keyboard.press(key);
    }
    assert.equal(await focused(page), second);
    await page.keyboard.press("Enter");
    await page.waitForURL(`${site}browse/${second}/`);

    await page.goto(`${site}browse/file-read/`);
    await page.locator(".install .copy").first().waitFor();
    await tabTo(page, "When to use", 15);
    await tabTo(page, "Copy", 15);
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "Copied" }).waitFor();
  },

  async nextPage({ open, site }) {
    const page = await open("browse/");
    await tabTo(page, "Next", 8);
    await page.keyboard.press("Enter");
    await page.waitForURL(`${site}browse/page_2.html`);
    await assertAccessible(page);
    await tabTo(page, "Skip the list", 10);
    await page.keyboard.press("Enter");
    await tabTo(page, "Previous", 1);
  },

  async accessible({ open }) {
    for (const [viewport, colorScheme] of [[DESKTOP, "light"], [PHONE, "dark"]]) {
      for (const path of ["", "?tag=c%2B%2B", "file-read/", "old-reader/", "gone/"]) {
        const page = await open(`browse/${path}`, { viewport, colorScheme });
        if (path.startsWith("?")) await listed(page, "2 of 4");
        await page.getByText("Brief for agents").click();
        await assertAccessible(page);
        const background = await page.evaluate(() => getComputedStyle(document.body).background);
        assert.equal(background.startsWith("rgb(255, 255, 255)"), colorScheme === "light");
        await page.close();
      }
    }
  },

  async noScript({ open }) {
    const page = await open("browse/", { javaScriptEnabled: false });
    assert.equal(await page.getByRole("searchbox").count(), 0);
    await page.getByRole("link", { name: "file-read" }).click();
    await page.getByRole("heading", { name: "读取文本文件" }).waitFor();
    const text = await page.locator("main").innerText();
    for (const part of ["skillsite install SITE file-read", "检查 path 是否存在", "分块读取"]) {
      assert.ok(text.includes(part), part);
    }
  },

  async hostile({ open }) {
    const pieces = ["<script>alert(1)</script>", "javascript:alert(2)", "{{ x }}", "<T>", "AGENT-BRIEF-END"];
    const inSkill = ["h1", ".intent", ".banner", ".hero .tags", ".facts", "article", ".content > section:not(.install)"];
    for (const [path, selectors] of [
      ["", ["h1", ".intent", ".name", ".summary", ".filters"]],
      [`?q=${encodeURIComponent(pieces[0])}`, [".name", ".summary", ".skills .tags"]],
      ["hostile/", inSkill],
    ]) {
      const page = await open(`browse/${path}`, { viewport: PHONE });
      if (path.startsWith("?")) await listed(page, "1 of 1");
      for (const selector of selectors) {
        const texts = await page.locator(selector).allInnerTexts();
        assert.notDeepEqual(texts, [], selector);
        for (const text of texts.filter((text) => !text.startsWith("Files"))) {
          for (const piece of pieces) assert.ok(text.includes(piece), `${piece} in ${text}`);
        }
      }
      const links = await page.locator("a").evaluateAll((all) => all.map((a) => a.protocol));
      assert.deepEqual(links.filter((protocol) => !/^https?:$/.test(protocol)), []);
      assert.equal(await page.locator("body :is(script, img, iframe, style, svg)").count(), 0);
      await assertFits(page);
    }
  },

  async large({ open }) {
    const page = await open("browse/");
    const loaded = await page.evaluate(() =>
      performance.getEntries().reduce((sum, entry) => sum + (entry.decodedBodySize ?? 0), 0),
    );
    assert.ok(loaded > 10_000 && loaded < 100_000, `the list loaded ${loaded} bytes`);
    assert.equal((await listed(page, "10,000 skills · page 1 of 100")).length, 100);
    await page.getByRole("link", { name: "100", exact: true }).click();
    assert.equal((await listed(page, "10,000 skills · page 100")).at(-1), "skill-9999");

    assert.deepEqual(await filter(page, "skill 0042", "1 of 10,000"), ["skill-0042"]);
    assert.equal((await filter(page, "skill", "10,000 of 10,000")).length, 100);
    await page.getByRole("button", { name: "Show more" }).click();
    assert.equal((await ids(page)).length, 200);
    assert.equal(await focused(page), "skill-0100");
  },

  async sample({ open, site }) {
    const page = await open("browse/", { viewport: PHONE });
    await assertAccessible(page);
    const { skills } = await (await page.request.get(`${site}index.json`)).json();
    const sample = skills.filter((_, position) => position % 30 === 0);
    assert.ok(sample.length > 10);
    for (const { id } of sample) {
      await page.goto(`${site}browse/${id}/`);
      await assertAccessible(page);
    }
  },
};

const [name, place, token] = process.argv.slice(2);
await drive(place.startsWith("http://") ? `${place}/` : await host(place), scenarios[name], token);
