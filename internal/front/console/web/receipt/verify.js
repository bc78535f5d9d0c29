// Checks a receipt's signature in the browser, as anyone could who has the server's public keys.

/** @typedef {import("../lib/types.js").Receipt} Receipt */
/** @typedef {JsonWebKey & {kid: string}} Key */

/** Web Crypto's names for the two algorithms of receipts. */
const algorithms = new Map([
  ["ES256", { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" }],
  ["EdDSA", { name: "Ed25519" }],
]);

/**
 * @param {string} compact A JWS, perhaps broken over lines on its way here.
 * @param {Key[]} keys
 * @returns {Promise<{receipt: Receipt} | {fault: string}>}
 */
export async function verify(compact, keys) {
  const parts = parse(compact.replace(/\s/g, ""));
  const algorithm = algorithms.get(parts?.header?.alg);
  if (!algorithm || parts?.header.typ !== "receipt+json") return { fault: "This is no receipt, or it was altered." };
  const jwk = keys.find(({ kid }) => kid === parts.header.kid);
  if (!jwk) return { fault: "This server did not sign it. Check it on the server that did." };
  const isSigned = await crypto.subtle
    .importKey("jwk", jwk, algorithm, false, ["verify"])
    .then((key) => crypto.subtle.verify(algorithm, key, parts.signature, parts.signed))
    .catch((error) => (error.name === "DataError" ? false : Promise.reject(error)));
  if (!isSigned) return { fault: "The signature is wrong, so the receipt was altered." };
  return { receipt: json(parts.payload) };
}

/** @param {string} compact */
function parse(compact) {
  const [, signed, header, payload, signature] = /^(([\w-]+)\.([\w-]+))\.([\w-]+)$/.exec(compact) ?? [];
  try {
    return {
      header: json(bytes(header)),
      payload: bytes(payload),
      signature: bytes(signature),
      signed: new TextEncoder().encode(signed),
    };
  } catch {
    return undefined;
  }
}

/** @param {string} base64url */
function bytes(base64url) {
  return Uint8Array.from(atob(base64url.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
}

/** @param {Uint8Array} utf8 */
function json(utf8) {
  return JSON.parse(new TextDecoder().decode(utf8));
}
