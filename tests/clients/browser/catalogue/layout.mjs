// How the page of tests/e2e/catalogue/pay.md is laid out.
import assert from "node:assert/strict";

import { DESKTOP, PHONE, assertAccessible } from "../driver.mjs";
import { copied } from "./reader.mjs";

const widths = (locator) => locator.evaluateAll((all) => all.map((it) => it.clientWidth));

export async function phone({ open }) {
  const page = await open("browse/pay/", { viewport: PHONE, hasTouch: true, isMobile: true });
  await page.locator(".install .copy").first().waitFor();

  const sentences = page.locator("article td:not(:first-child), .advice td");
  assert.equal(await sentences.count(), 8);
  for (const width of await widths(sentences)) assert.ok(width > 180, `a cell is ${width} wide`);

  const blocks = await page.locator(".copyable").evaluateAll((all) =>
    all.map(({ children: [code, button] }) => ({
      text: code.textContent,
      isCutOff: code.scrollWidth > code.clientWidth,
      opacity: getComputedStyle(button).opacity,
    })),
  );
  assert.ok(blocks.length >= 5);
  assert.deepEqual(blocks.filter(({ isCutOff, opacity }) => isCutOff || opacity !== "1"), []);

  const contents = page.getByRole("navigation", { name: "On this page" });
  const top = async (locator) => (await locator.boundingBox()).y;
  assert.ok((await top(contents)) < (await top(page.locator(".install"))));
  assert.equal(await contents.getByRole("link").count(), 0);
  await contents.getByText("On this page").tap();
  await assertAccessible(page);
  await contents.getByRole("link", { name: "Choices" }).tap();
  await page.locator("h2:target", { hasText: "Choices" }).waitFor();
}

export async function fields({ open }) {
  const page = await open("browse/pay/", { viewport: DESKTOP, colorScheme: "dark" });
  const step = await page.locator(".steps p").first().innerText();
  assert.equal(step, "Check the totals:\n  - net\n  - gross");
  assert.equal(await copied(page, page.locator(".steps .copyable")), "pay --now");

  const names = await page.locator(".fields tbody th > code").allTextContents();
  for (const name of ["number", "iban", "city", "colour", "id", "name", "size"]) {
    assert.ok(names.includes(name), `${name} in ${names}`);
  }
  for (const table of await page.locator("section:has(.fields)").allInnerTexts()) {
    assert.doesNotMatch(table, /[{}]|\$ref|\$defs/);
  }
  await assertAccessible(page);
}
