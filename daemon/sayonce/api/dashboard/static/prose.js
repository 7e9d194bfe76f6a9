// Just enough Markdown to read a plan or a turn. Links, images and HTML stay as they were typed.

import { h } from "./dom.js";
import { icon } from "./icons.js";

/** One line, with its code spans and bold words. */
export function inline(text) {
  return text.split(/(`[^`\n]{1,500}`|\*\*[^*\n]{1,500}\*\*)/).map((part, index) => {
    if (index % 2 === 0) return part;
    return part[0] === "`" ? h("code", part.slice(1, -1)) : h("strong", part.slice(2, -2));
  });
}

export function prose(text) {
  const blocks = [];
  let code = null;
  let paragraph = null;
  for (const line of text.split(/\r?\n/)) {
    const fence = /^ {0,8}```/.test(line);
    if (code && !fence) {
      code.append(`${line}\n`);
    } else if (fence) {
      blocks.push((code = code ? null : h("pre")));
      paragraph = null;
    } else {
      const marked = markedLine(line);
      if (marked || !line.trim()) paragraph = null;
      if (marked) blocks.push(marked);
      else if (paragraph) paragraph.append("\n", ...inline(line));
      else if (line.trim()) blocks.push((paragraph = h("p", inline(line))));
    }
  }
  return h(".prose", blocks);
}

function markedLine(line) {
  const heading = line.match(/^#{1,6} (.*)/s);
  if (heading) return h("h4", inline(heading[1]));
  const item = line.match(/^( {0,12})([-*+]|\d{1,3}[.)]) (?:\[([ xX])\] )?(.*)/s);
  if (!item) return null;
  const [, indent, bullet, box, rest] = item;
  const ticked = box && box !== " ";
  const mark = box
    ? icon(ticked ? "done" : "open", ticked ? "Done" : "To do")
    : bullet.length > 1
      ? bullet
      : "•";
  const looks = [indent && "nested", ticked && "ticked"].filter(Boolean).join(" ");
  return h(".item", { class: looks }, h("span.bullet", mark), h("span", inline(rest)));
}
