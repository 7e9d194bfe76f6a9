// Calls to the daemon. The cookie goes with each; the session's secret is the other half.

export class SignedOut extends Error {}
export class Unreachable extends Error {}

const PAGE = 1000;

/** Keep the secret that a sign-in link brought. False if the link was no longer good. */
export function finishSignIn() {
  const meta = document.querySelector("meta[name=sign-in]");
  meta.remove();
  if (!meta.content) return true;
  history.replaceState(null, "", `/${location.hash}`);
  if (meta.content === "spent") return false;
  localStorage.setItem("secret", meta.content);
  return true;
}

export async function signOut() {
  await post("/sign-out");
  localStorage.removeItem("secret");
}

export function get(path, values = {}) {
  const given = Object.entries(values).filter(([, value]) => value != null && value !== "");
  return call(given.length ? `${path}?${new URLSearchParams(given)}` : path, {});
}

export async function getAll(path, values) {
  const items = [];
  for (;;) {
    const page = await get(path, { ...values, limit: PAGE, offset: items.length });
    items.push(...page);
    if (page.length < PAGE) return items;
  }
}

export function post(path, values = {}) {
  return call(path, { method: "POST", body: JSON.stringify(values) });
}

/** The path of one thing in a collection. */
export function one(collection, id) {
  return `/v1/${collection}/${encodeURIComponent(id)}`;
}

async function call(path, options) {
  const secret = localStorage.getItem("secret");
  if (!secret) throw new SignedOut();
  const headers = { "X-Sayonce-Secret": secret, "Content-Type": "application/json" };
  const response = await fetch(path, { ...options, headers }).catch(() => null);
  if (!response || response.status === 503) throw new Unreachable("sayonce is not running.");
  if (response.status === 401) {
    // Unless another tab has signed in meanwhile.
    if (localStorage.getItem("secret") === secret) localStorage.removeItem("secret");
    throw new SignedOut();
  }
  const result = await response.json();
  if (!response.ok) throw new Error(`${result.error} ${result.remedy}`.trim());
  return result;
}
