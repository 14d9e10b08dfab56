// `dev` as an author sees it: a page follows the file, and shows what is wrong with it.
// Usage: node preview.mjs URL FILE, where FILE is the source of the skill `notes`.
import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";

import { drive } from "./driver.mjs";

const [url, file] = process.argv.slice(2);
const original = await readFile(file, "utf8");

await drive(`${url}/`, async ({ open }) => {
  const page = await open("browse/notes/");
  await writeFile(file, `${original}\nFirst edit.\n`);
  await page.getByText("First edit.").waitFor();

  await writeFile(file, original.replace("name: notes", "name: a\nname: <img src=x>"));
  const errors = page.getByRole("alert");
  await errors.getByText("name: <img src=x>").waitFor();
  assert.equal(await errors.evaluate((panel) => getComputedStyle(panel).position), "fixed");
  assert.ok(await page.getByText("First edit.").isVisible());

  await writeFile(file, `${original}\nSecond edit.\n`);
  await page.getByText("Second edit.").waitFor();
  await errors.waitFor({ state: "detached" });
});
