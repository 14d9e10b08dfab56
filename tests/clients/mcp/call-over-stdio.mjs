// Starts a server as a host does, and calls a skill with the official client: the person refuses
// the first time, and agrees the second.
// Usage: node call-over-stdio.mjs legacy|modern ID COMMAND [ARGUMENT]...
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [generation, id, command, ...args] = process.argv.slice(2);
const mode = generation === "modern" ? { pin: "2026-07-28" } : "legacy";
const client = new Client(
  { name: "test", version: "1.0.0" },
  { versionNegotiation: { mode }, capabilities: { elicitation: { form: {} } } },
);

const choices = ["No", "Once"];
let questions = 0;
client.setRequestHandler("elicitation/create", () => {
  const allow = choices[questions];
  questions += 1;
  return { action: "accept", content: { allow } };
});
await client.connect(new StdioClientTransport({ command, args }));
await client.listTools();

const results = [];
for (const choice of choices) {
  const result = await client.callTool({ name: "call_skill", arguments: { id, input: { choice } } });
  results.push(JSON.parse(result.content[0].text));
}
console.log(JSON.stringify({ questions, results }));
await client.close();
