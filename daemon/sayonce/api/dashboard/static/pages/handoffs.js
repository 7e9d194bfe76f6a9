import { get } from "../api.js";
import { link } from "../app.js";
import { h } from "../dom.js";
import { empty, facts, header, more, row, split, when } from "../parts.js";
import { prose } from "../prose.js";
import { projectName, short, toolName } from "../words.js";

const STEP = 100;
const MOST = 1000;
const AUTHORS = {
  session: "Drawn from a conversation",
  assistant: "Written by an assistant",
  person: "Written by you",
};

export async function load({ project, limit: asked }) {
  const limit = Math.min(Number(asked) || STEP, MOST);
  return { limit, handoffs: await get("/v1/handoffs", { project, limit }) };
}

export function view({ limit, handoffs }, { id }) {
  const open = handoffs.find((each) => each.id === id) ?? handoffs[0];
  const line = (each) =>
    row(
      each.id,
      each === open,
      h(".text", each.title),
      facts(
        each.tool && toolName(each.tool),
        projectName(each.project),
        each.branch,
        when(each.time),
      ),
    );
  const help =
    "When a conversation changes files or leaves work open, a note for the next one appears here.";
  return [
    header("Handoffs", "Where the work stood, for whichever assistant comes next"),
    open
      ? split(
          [handoffs.map(line), handoffs.length === limit && limit < MOST && more(limit, STEP)],
          detail(open),
          id,
        )
      : empty("handoffs", "No handoffs yet", help),
  ];
}

function detail({ id, title, author, session, time, text }) {
  return h(
    "article",
    { key: id },
    facts(
      AUTHORS[author],
      when(time),
      session && h("a", { href: link("read", { session }) }, "Open the conversation"),
    ),
    h("h2.statement", title),
    prose(short(text)),
  );
}
