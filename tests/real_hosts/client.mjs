// Proposes through the official client, answers each form in turn, and prints the forms and the reply.
import { createRequire } from "node:module";

const [modules, generation, answers] = process.argv.slice(2);
const require = createRequire(`${modules}/`);
const { Client } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

const client = new Client(
  { name: "test-client", version: "1.0" },
  { capabilities: { elicitation: { form: {} } }, ...(generation === "2026-07-28" && { versionNegotiation: { mode: "auto" } }) },
);
const forms = [];
client.setRequestHandler("elicitation/create", async ({ params }) => JSON.parse(answers)[forms.push(params) - 1]);
await client.connect(new StdioClientTransport({ command: "teamlore", args: ["mcp"] }));
const result = await client.callTool({ name: "propose", arguments: { title: "Otters guard the queue", body: "Since May." } });
console.log(JSON.stringify({ version: client.getNegotiatedProtocolVersion(), forms, reply: result.content[0].text }));
await client.close();
