// Load the page that the address names, keep it current, and pass keys to it.
//
// A page module has `load(route)`, which asks the daemon, and `view(data, route)`, which is run
// again after every change. A key presses the button that names it in `aria-keyshortcuts`.

import { SignedOut, Unreachable, finishSignIn, get } from "./api.js";
import { app, link, route } from "./app.js";
import { update } from "./dom.js";
import * as handoffs from "./pages/handoffs.js";
import * as inbox from "./pages/inbox.js";
import * as memories from "./pages/memories.js";
import * as overview from "./pages/overview.js";
import * as plans from "./pages/plans.js";
import * as projects from "./pages/projects.js";
import * as read from "./pages/read.js";
import * as search from "./pages/search.js";
import { empty } from "./parts.js";
import { frame, notice } from "./shell.js";
import { capital } from "./words.js";

const PAGES = { overview, inbox, memories, projects, search, read, plans, handoffs };
const PULSE_MS = 1000;
const CLOCK_MS = 30_000;
const STEPS = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

const goodLink = finishSignIn();
let connection = "up"; // or "down", or "signed out"
let revision = null;
let shown = null; // the route that was loaded, with its data or its failure
let latest = null; // the load whose result is wanted
let keys = Promise.resolve();

app.redraw = () => {
  update(document.getElementById("app"), content());
  const name = shown && connection !== "signed out" ? `${capital(shown.route.page)} · ` : "";
  document.title = `${name}sayonce`;
};

/** Resolves once the page shows what the daemon holds now, even if a later load overtakes it. */
app.refresh = async () => {
  let mine = (latest = load());
  const next = await mine;
  if (mine === latest) show(next);
  while (mine !== latest) await (mine = latest);
};

function content() {
  if (connection === "signed out") {
    const title = goodLink ? "You are signed out" : "This link has been used, or is too old";
    return notice(title, "Run this in a terminal to sign in:");
  }
  if (!shown) return notice("sayonce does not answer", "Run this in a terminal to start it:");
  if (!app.status) return notice(shown.failure.message, "Run this in a terminal to try again:");
  const { page } = shown.route;
  const { data, failure } = shown;
  const view = data
    ? PAGES[page].view(data, shown.route)
    : empty("warning", "This page cannot be shown", failure.message);
  return frame(page, view, connection === "up", data && failure?.message);
}

async function load() {
  const wanted = route();
  try {
    const pulse = await get("/v1/dashboard/pulse");
    if (pulse.revision !== revision) {
      const asked = [
        get("/v1/status"),
        get("/v1/projects"),
        get("/v1/tools"),
        get("/v1/inbox", { limit: 1 }),
      ];
      const [status, projects, tools, { waiting }] = await Promise.all(asked);
      Object.assign(app, { status, projects, tools, waiting, home: pulse.home });
      revision = pulse.revision;
    }
    if (!Object.hasOwn(PAGES, wanted.page)) throw new Error("There is no page at this address.");
    return { route: wanted, revision: pulse.revision, data: await PAGES[wanted.page].load(wanted) };
  } catch (failure) {
    return { route: wanted, revision, failure };
  }
}

function show(next) {
  const before = shown?.route;
  connection = connectionAfter(next.failure);
  // After a failure the page stays as it was, since it may hold half-typed text.
  const stays = next.failure && before?.page === next.route.page;
  if (connection === "up") shown = stays ? { ...shown, ...next, route: before } : next;
  if (connection === "signed out") shown = revision = null;
  app.redraw();
  if (!shown || ["page", "id", "turn"].every((name) => before?.[name] === shown.route[name]))
    return;
  const current = document.querySelector("main .row[aria-current]");
  if (document.activeElement.matches(".row")) current?.focus({ preventScroll: true });
  current?.scrollIntoView({ block: "nearest" });
  PAGES[shown.route.page]?.arrived?.();
}

function connectionAfter(failure) {
  return failure instanceof SignedOut
    ? "signed out"
    : failure instanceof Unreachable
      ? "down"
      : "up";
}

// The page asks, and only while it is visible: the daemon keeps no timer or request open for it.
async function follow() {
  const started = performance.now();
  try {
    if (!document.hidden) {
      const pulse = await get("/v1/dashboard/pulse");
      if (pulse.revision !== shown?.revision || connection !== "up") await app.refresh();
    }
  } catch (failure) {
    if (connectionAfter(failure) !== connection) show({ route: route(), failure });
  } finally {
    // During a long import everything changes all the time, and the daemon has better to do.
    setTimeout(follow, Math.max(PULSE_MS, 3 * (performance.now() - started)));
  }
}

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("textarea, select, input:not([type=checkbox])")) return;
  if (key.startsWith("Arrow") && target.closest(".detail")) return;
  if (key === "/") {
    event.preventDefault();
    const field = document.querySelector("[type=search]");
    if (field) field.focus();
    else location.hash = link("search");
  } else if (STEPS[key] && document.querySelector(".split .row")) {
    event.preventDefault();
    inTurn(() => step(STEPS[key]));
  } else if (/^[a-z]$/.test(key) && !event.repeat && (key === "u" || hotkey(key))) {
    event.preventDefault();
    inTurn(() => hotkey(key)?.onclick());
  }
}

// Each key acts on the page as the key before it left it, however fast they are typed.
function inTurn(work) {
  keys = keys.then(work).catch(reportError);
}

// In a narrow window the open item may be hidden, and nothing is decided unseen.
function hotkey(key) {
  const button = document.querySelector(`button[aria-keyshortcuts="${key}"]`);
  return button?.checkVisibility() ? button : null;
}

function step(by) {
  const rows = [...document.querySelectorAll(".split .row")];
  const next = rows[rows.findIndex((row) => row.hasAttribute("aria-current")) + by];
  if (!next) return null;
  history.replaceState(null, "", next.href);
  return app.refresh();
}

addEventListener("hashchange", app.refresh);
addEventListener("keydown", onKey);
setInterval(() => document.hidden || app.redraw(), CLOCK_MS); // for "5 minutes ago"
await app.refresh();
setTimeout(follow, PULSE_MS);
