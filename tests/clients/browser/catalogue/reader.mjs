// What a reader does and sees, for the scenarios to share.

export const ids = (page) => page.locator(".skills .heading a").allTextContents();
export const focused = (page) => page.evaluate(() => document.activeElement.textContent);

/** Waits until the list's status starts with the text, and gives the ids then shown. */
export async function listed(page, status) {
  await page.waitForFunction(
    (start) => document.querySelector(".status")?.textContent.startsWith(start),
    status,
  );
  return ids(page);
}

export async function filter(page, query, status) {
  await page.getByRole("searchbox").fill(query);
  return listed(page, status);
}

export async function copied(page, block) {
  await block.hover();
  await block.getByRole("button", { name: "Copy" }).click();
  await block.getByRole("button", { name: "Copied" }).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Presses Tab until the focus is on that text, and fails if that takes too many presses. */
export async function tabTo(page, text, limit) {
  for (let presses = 0; presses < limit; presses += 1) {
    await page.keyboard.press("Tab");
    if ((await focused(page)) === text) return;
  }
  throw new Error(`${limit} presses of Tab do not reach "${text}"`);
}
