// Lists and calls every tool with the official client, of either generation.
import assert from "node:assert/strict";

const [generation, transport, binary, url, quote] = process.argv.slice(1);
const modules = {
  sdk: ["sdk/client/index.js", "sdk/client/streamableHttp.js", "sdk/client/stdio.js"],
  client: ["client", "client/stdio"],
}[generation];
const { Client, StreamableHTTPClientTransport, StdioClientTransport } = Object.assign(
  {},
  ...(await Promise.all(modules.map((name) => import(`@modelcontextprotocol/${name}`)))),
);

const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode: "auto" } });
await client.connect(
  transport === "stdio"
    ? new StdioClientTransport({ command: binary, args: ["mcp"], env: process.env })
    : new StreamableHTTPClientTransport(new URL("/mcp", process.env.SB_URL), {
        requestInit: { headers: { Authorization: `Bearer ${process.env.SB_API_KEY}` } },
      }),
);

const called = new Set();
async function call(name, args, expected) {
  const { isError, content } = await client.callTool({ name, arguments: args });
  assert.ok(!isError && content[0].text.includes(expected), `${name}: ${content[0].text}`);
  called.add(name);
  return content[0].text;
}

try {
  const [, snapshotId] = (await call("read", { url }, quote)).match(/^snapshotId: (.+)$/m);
  await call("check_quotes", { snapshotId, quotes: [quote] }, "verified (exact)");
  await call("check_support", { statements: ["The boat to Mull leaves at 9:30."], sources: [snapshotId] }, "statement 1: supported");
  await call("analyze", { snapshotId, index: true }, "# Oban ferries");
  await call("search", { query: "ferry Mull" }, quote);
  await call("map", { url }, "Oban ferries");
  await call("read_surface", { snapshotId }, "Oban ferries");

  const form = await call("act", { url: new URL("members", url).href }, "Sign in");
  const [, tabId] = form.match(/^tabId: (.+)$/m);
  const target = (line) => ({ ref: form.match(new RegExp(`(\\w+) ${line}`))[1] });
  const actions = [
    { type: "type", target: target('textbox "User"'), text: "ann" },
    { type: "type", target: target('textbox "Password"'), text: "seven sisters" },
    { type: "click", target: target('button "Sign in"') },
  ];
  await call("act", { tabId, actions }, "title: Members");
  const [, behindLogin] = (await call("read", { tabId }, "half the fare")).match(/^snapshotId: (.+)$/m);
  await call("check_quotes", { snapshotId: behindLogin, quotes: ["sail to Coll for half the fare"] }, "verified (exact)");
  await call("act", { tabId, close: true }, "closed");

  const { tools } = await client.listTools();
  assert.deepEqual(new Set(tools.map((tool) => tool.name)), called);
  console.log("called", ...[...called].sort());
} finally {
  await client.close();
}
