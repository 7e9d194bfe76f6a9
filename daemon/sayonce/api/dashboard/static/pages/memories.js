import { get, getAll, one, post } from "../api.js";
import { act, amend, amended, app, toast } from "../app.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import {
  button,
  choice,
  editor,
  empty,
  facts,
  filter,
  focusEditor,
  header,
  more,
  searchField,
  split,
  stateBadge,
  when,
} from "../parts.js";
import { inline } from "../prose.js";
import { capital, count, projectName, scopeName } from "../words.js";
import { detail } from "./memory.js";

const SHOWN = 200;
const KINDS = ["convention", "correction", "prohibition", "preference", "decision", "fact"];
const STATES = [
  ["", "Active"],
  ["candidate", "Candidates"],
  ["stale", "Stale"],
  ["superseded", "Superseded"],
  ["expired", "Expired"],
  ["rejected", "Forgotten"],
  ["any", "Any state"],
];
const ticked = new Set();
let adding = false;

export async function load({ project, state, kind, q = "", id }) {
  const [all, promoted] = await Promise.all([
    getAll("/v1/memories", { project, state }),
    get("/v1/dashboard/promoted"),
  ]);
  const words = q.toLowerCase().split(/\s+/);
  const found = all
    .filter(
      (memory) =>
        (!kind || memory.kind === kind) &&
        words.every((word) => memory.text.toLowerCase().includes(word)),
    )
    .sort((a, b) => b.pinned - a.pinned);
  const current = id ?? found[0]?.id;
  // It may have been purged, which is no reason to lose the list.
  const open = current && (await get(one("memories", current)).catch(() => null));
  return { found, open, promoted: new Set(promoted) };
}

export function view({ found, open, promoted }, route) {
  const limit = Number(route.limit) || SHOWN;
  const rows = found
    .slice(0, limit)
    .map((memory) => line(memory, memory.id === open?.id, promoted));
  const list = [
    adding && newMemory(route.project),
    found.length ? [bulk(found), rows] : nothing(route),
    found.length > limit && more(limit, SHOWN),
  ];
  return [
    header(
      "Memories",
      "",
      button("New memory", () => setAdding(true), { symbol: "plus", hotkey: "n" }),
    ),
    h(
      ".toolbar",
      searchField("Filter memories"),
      filter("State", "state", STATES),
      filter("Kind", "kind", [["", "Any kind"], ...KINDS.map((kind) => [kind, capital(kind)])]),
    ),
    split(list, open && detail(open, promoted.has(open.id)), route.id && open && !adding),
  ];
}

function nothing({ q, kind, state }) {
  if (q || kind || state)
    return empty("search", "No memory matches", "Try other words, another kind or any state.");
  return empty(
    "memories",
    "No memories yet",
    "Tell any assistant “From now on, …”, or add one here.",
  );
}

function tick(memories, on) {
  for (const { id } of memories) ticked[on ? "add" : "delete"](id);
  app.redraw();
}

function checkbox(label, memories) {
  const checked = memories.every(({ id }) => ticked.has(id));
  return h("input", {
    type: "checkbox",
    "aria-label": label,
    checked,
    onchange: () => tick(memories, !checked),
  });
}

function line(memory, current, promoted) {
  return h(
    ".tickable",
    { key: memory.id },
    checkbox(`Select: ${memory.text}`, [memory]),
    h(
      "a.row",
      { href: amended({ id: memory.id }), "aria-current": current ? "true" : null },
      h(".text", inline(memory.text)),
      facts(
        memory.state !== "active" && stateBadge(memory.state),
        memory.pinned && h("span.mark", icon("pin"), "Pinned"),
        promoted.has(memory.id) && h("span.mark", icon("team"), "Team"),
        capital(memory.kind),
        scopeName(memory),
        when(memory.confirmed),
      ),
    ),
  );
}

// Only what passes the filter counts, so that nothing out of sight is changed.
function bulk(found) {
  const chosen = found.filter(({ id }) => ticked.has(id));
  const each = (memories, action, values) => async () => {
    // One by one, since that is what makes each a decision that can be undone.
    for (const [done, { id }] of memories.entries()) {
      if (done) toast(`${done} of ${memories.length} done…`);
      await post(`${one("memories", id)}/${action}`, values);
    }
  };
  const offer = (label, done, test, action, values) => {
    const memories = chosen.filter(test);
    const run = async () => {
      const said = `${done} ${count(memories.length, "memory")}`;
      if (await act(each(memories, action, values), said, each(memories.toReversed(), "undo")))
        tick(chosen, false);
    };
    return (
      memories.length > 0 &&
      button(label, run, { key: label, look: label === "Forget" && "danger" })
    );
  };
  return h(
    ".bulk",
    { role: "group", "aria-label": "Selected memories" },
    checkbox("Select all", found),
    h("span.grow", chosen.length ? `${chosen.length} selected` : count(found.length, "memory")),
    offer("Pin", "Pinned", (m) => m.state === "active" && !m.pinned, "pin"),
    offer("Unpin", "Unpinned", (m) => m.pinned, "pin", { pinned: false }),
    offer("Accept", "Accepted", (m) => m.state === "candidate", "accept"),
    offer("Restore", "Restored", (m) => !["active", "candidate"].includes(m.state), "restore"),
    offer("Forget", "Forgot", (m) => m.state !== "rejected", "forget"),
  );
}

function setAdding(on) {
  adding = on;
  app.redraw();
  if (on) focusEditor();
}

function newMemory(project) {
  const save = (text, { scope }) =>
    act(async () => {
      const { id } = await post(
        "/v1/memories",
        scope.value ? { text, project: scope.value } : { text, global: true },
      );
      adding = false;
      await amend({ id }, "memories");
    }, "Remembered");
  const places = [
    ...app.projects.map(({ path }) => [path, `For ${projectName(path)}`]),
    ["", "For all projects"],
  ];
  const chosen = document.querySelector("select[name=scope]")?.value ?? project ?? places[0][0];
  const scope = choice("Scope", places, chosen, () => {});
  scope.name = "scope";
  return h(
    ".adding",
    editor("The new memory", "", "Remember", save, () => setAdding(false), scope),
  );
}
