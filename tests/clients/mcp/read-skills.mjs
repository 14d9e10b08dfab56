// Reads every file of every skill with the official client, which verifies each against its entry.
// Usage: node read-skills.mjs URL legacy|modern [URI of a further SKILL.md]...
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";

const [url, generation, ...unlisted] = process.argv.slice(2);
const mode = generation === "modern" ? { pin: "2026-07-28" } : "legacy";
const client = new Client({ name: "test", version: "1.0.0" }, { versionNegotiation: { mode } });
await client.connect(new StreamableHTTPClientTransport(new URL(url)));

const skills = new SkillsClient(client);
const entries = (await skills.list()).skills;
for (const uri of unlisted) entries.push((await skills.get(uri)).skill);

const verified = [];
for (const entry of entries) {
  for (const { uri } of entry.resources) {
    if ((await skills.read(entry, uri)).verified) verified.push(uri);
  }
}
const tools = (await client.listTools()).tools.map((tool) => tool.name);
console.log(JSON.stringify({ protocol: client.getNegotiatedProtocolVersion(), verified, tools }));
await client.close();
