// Verifies a receipt against the server's published keys, and then one with a byte changed.
import assert from "node:assert/strict";
import { compactVerify, createRemoteJWKSet } from "jose";

const [url, quote] = process.argv.slice(1);
async function post(path, body) {
  const headers = { "Content-Type": "application/json", "X-API-Key": process.env.SB_API_KEY };
  return (await fetch(new URL(path, process.env.SB_URL), { method: "POST", headers, body: JSON.stringify(body) })).json();
}

const { snapshotId } = await post("/v1/read", { url });
const [{ receipt }] = (await post("/v1/citations", { snapshotId, quotes: [quote], receipt: true })).results;
const keys = createRemoteJWKSet(new URL("/.well-known/jwks.json", process.env.SB_URL));
const { payload } = await compactVerify(receipt, keys);
const { text, source } = JSON.parse(Buffer.from(payload));
assert.deepEqual([text, source.url], [quote, url]);

const [header, , signature] = receipt.split(".");
const altered = Buffer.from(Buffer.from(payload).toString().replace("9:30", "9:31")).toString("base64url");
await assert.rejects(compactVerify([header, altered, signature].join("."), keys), { code: "ERR_JWS_SIGNATURE_VERIFICATION_FAILED" });
console.log("accepted, and refused");
