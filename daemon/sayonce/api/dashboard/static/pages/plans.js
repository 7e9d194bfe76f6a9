import { get, getAll, one } from "../api.js";
import { h } from "../dom.js";
import {
  bar,
  empty,
  facts,
  filter,
  header,
  row,
  section,
  split,
  stateBadge,
  warning,
  when,
} from "../parts.js";
import { inline, prose } from "../prose.js";
import { count, projectName, toolName, within } from "../words.js";

const STATUSES = [
  ["", "Any status"],
  ["open", "Open"],
  ["complete", "Complete"],
  ["dropped", "Dropped"],
];
const ORIGINS = {
  source: "From the tool",
  assistant: "Saved by an assistant",
  edit: "Edited",
  merge: "Merged",
  remote: "From another machine",
};

export async function load({ project, status, id }) {
  const plans = await getAll("/v1/plans", { project, status });
  const current = plans.find((each) => each.id === id) ?? plans[0];
  return { plans, open: current && (await get(one("plans", current.id))) };
}

export function view({ plans, open }, route) {
  const line = (plan) =>
    row(
      plan.id,
      plan.id === open.id,
      h(".text", plan.title),
      progress(plan),
      facts(
        stateBadge(plan.status),
        steps(plan),
        plan.project && projectName(plan.project),
        when(plan.updated),
      ),
    );
  const help = "Plans that your assistants write are kept here, even after the tools delete them.";
  return [
    header(
      "Plans",
      plans.length > 0 && count(plans.length, "plan"),
      filter("Status", "status", STATUSES),
    ),
    open
      ? split(plans.map(line), detail(open), route.id)
      : empty("plans", route.status ? `No ${route.status} plans` : "No plans yet", help),
  ];
}

const steps = ({ done, total }) => total > 0 && `${done} of ${count(total, "step")}`;
const progress = ({ done, total, status }) =>
  total > 0 && bar("Steps done", done, total, status === "complete" && "good");

function detail(plan) {
  const { id, title, status, tool, branch, path, project, next_step, conflict, problem, versions } =
    plan;
  const version = ({ origin, time, unmerged }) =>
    h("li", h("span", ORIGINS[origin], unmerged && ", not merged"), h("span.note", when(time)));
  return h(
    "article",
    { key: id },
    facts(
      stateBadge(status),
      steps(plan),
      tool && toolName(tool),
      branch,
      path && within(project, path),
    ),
    h("h2.statement", title),
    progress(plan),
    next_step && h("p.note", "Next: ", inline(next_step)),
    conflict && warning(`A version could not be merged. \`sayonce plans diff ${id}\` shows it.`),
    problem && warning(problem),
    prose(body(plan)),
    section("Versions", h("ol.timeline", versions.map(version))),
  );
}

/** Without the title, which stands above. Steps that are listed in front matter become boxes. */
function body({ text, title, steps }) {
  const end = text.startsWith("---\n") ? text.indexOf("\n---\n") : -1;
  const rest = text.slice(end < 0 ? 0 : end + 5).replace(`# ${title}\n`, "");
  const listed = end < 0 || /\[[ xX]\] /.test(rest) ? [] : steps;
  return [...listed.map((step) => `- [${step.done ? "x" : " "}] ${step.text}`), rest].join("\n");
}
