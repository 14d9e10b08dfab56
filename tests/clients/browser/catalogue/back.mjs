// Back and Forward in the list.
import assert from "node:assert/strict";

import { assertAccessible } from "../driver.mjs";
import { filter, focused, ids, listed } from "./reader.mjs";

export async function backFromTag({ open, site }) {
  const page = await open("browse/");
  await filter(page, "read", "3 of 4");
  await page.getByRole("link", { name: "C++ 2" }).click();
  await listed(page, "1 of 4 match the tag");
  await page.getByRole("button", { name: "Clear the filter" }).click();
  await listed(page, "4 skills");

  await page.goBack();
  await listed(page, "1 of 4 match the tag");
  await page.goBack();
  await listed(page, "3 of 4");
  assert.equal(page.url(), `${site}browse/?q=read`);
  assert.equal(await page.getByRole("searchbox").inputValue(), "read");
  assert.equal(await page.locator(".filters [aria-current]").count(), 0);
  await page.goForward();
  await listed(page, "1 of 4 match the tag");
  await assertAccessible(page);
}

export async function backToMore({ open, site }) {
  const page = await open("browse/");
  await filter(page, "skill", "250 of 250");
  await page.getByRole("button", { name: "Show more" }).click();
  const shown = await ids(page);
  assert.equal(shown.length, 200);
  const link = page.getByRole("link", { name: shown[150] });
  await link.scrollIntoViewIfNeeded();
  const place = await link.boundingBox();
  await link.click();
  await page.waitForURL(`${site}browse/${shown[150]}/`);

  await page.goBack();
  assert.deepEqual(await listed(page, "250 of 250"), shown);
  assert.equal(await focused(page), shown[150]);
  assert.deepEqual(await link.boundingBox(), place);
}
