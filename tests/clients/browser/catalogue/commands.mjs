// Copying, and running what was copied.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { access, mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";

import { assertAccessible } from "../driver.mjs";
import { copied } from "./reader.mjs";

async function copiedCommands(page) {
  const blocks = page.locator(".copyable:has(.command)");
  await blocks.first().waitFor();
  const commands = [];
  for (const block of await blocks.all()) commands.push(await copied(page, block));
  return commands;
}

/** Pastes lines into a shell in a new folder, and types `typed` if they ask for anything. */
async function paste(lines, typed = "") {
  const folder = await mkdtemp("pasted-");
  const options = { cwd: folder, stdio: ["pipe", "pipe", "inherit"] };
  const shell = spawn("bash", ["-ec", lines.join("\n")], options);
  shell.stdin.end(typed);
  const [output, exit] = await Promise.all([text(shell.stdout), once(shell, "exit")]);
  assert.deepEqual(exit, [0, null], lines.join("\n"));
  return { folder, output };
}

export async function copy({ open, token }) {
  const page = await open("browse/file-read/");
  const code = page.locator("article .copyable");
  assert.equal(await code.locator(".comment").textContent(), "# <T> & more");
  assert.equal(await copied(page, code), 'text = open("a").read()  # <T> & more');

  const ofSkill = await copiedCommands(page);
  const ofList = await copiedCommands(await open("browse/"));
  const programs = ofSkill.map((command) => command.split(" ")[0]);
  assert.deepEqual(programs, token ? ["printf", "skillsite", "curl"] : ["skillsite", "npx", "curl"]);
  if (token) assert.ok(!(await page.content()).includes(token));
  await assertAccessible(page);

  // On a private site, each page's first command asks for the token.
  const run = (commands, command) => (token ? paste([commands[0], command], `${token}\n`) : paste([command]));
  const install = ofSkill.find((command) => command.startsWith("skillsite install"));
  await access(join((await run(ofSkill, install)).folder, ".agents/skills/file-read/flow.svg"));
  assert.match((await run(ofSkill, ofSkill.at(-1))).output, /"id":"file-read"/);
  const [search, installAll] = ofList.slice(-2);
  assert.match((await run(ofList, search.replace("your task", "proofread"))).output, /audit/);
  await access(join((await run(ofList, installAll)).folder, ".agents/skills/audit/SKILL.md"));
}
