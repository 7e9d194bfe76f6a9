// Elements are built from text nodes alone, so nothing stored is ever parsed as markup.

const SVG_TAGS = new Set(["svg", "path", "rect", "circle", "line", "title"]);
// What the user has typed or opened belongs to the user, and an update leaves it alone.
const THE_USERS = new Set(["value", "open"]);
const handlers = new WeakMap();

/** `h("a.row.selected", {href, onclick}, "text", child)`. The attributes may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag || "div");
  const { class: more, ...attributes } = rest[0]?.constructor === Object ? rest.shift() : {};
  if (more) classes.push(more);
  if (classes.length) element.setAttribute("class", classes.join(" "));
  const listeners = {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) listeners[name] = value;
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value != null && value !== false) {
      element.setAttribute(name === "key" ? "data-key" : name, value);
    }
  }
  listen(element, listeners);
  for (const child of rest.flat(Infinity)) {
    if (child || child === 0) element.append(child);
  }
  return element;
}

function listen(element, listeners) {
  for (const name of Object.keys(handlers.get(element) ?? {})) element[name] = null;
  handlers.set(element, listeners);
  Object.assign(element, listeners);
}

/** Make `parent` hold `content`, changing only what differs: focus, scroll and selection stay. */
export function update(parent, ...content) {
  const focused = document.activeElement;
  patchChildren(parent, h("", ...content));
  if (focused?.isConnected && document.activeElement !== focused) {
    focused.focus({ preventScroll: true }); // its row has moved
  }
}

function identity(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return "";
  return `${node.nodeName} ${node.dataset.key ?? node.classList[0]}`;
}

function patchChildren(parent, wanted) {
  const spare = Map.groupBy(parent.childNodes, identity);
  const children = [...wanted.childNodes].map((fresh) => {
    const old = spare.get(identity(fresh))?.shift();
    return old ? patch(old, fresh) : fresh;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  let place = parent.firstChild;
  for (const child of children) {
    if (child === place) place = place.nextSibling;
    else parent.insertBefore(child, place);
  }
}

function patch(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.textContent !== fresh.textContent) old.textContent = fresh.textContent;
    return old;
  }
  const [chosen, checked] = [fresh.value, fresh.checked];
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value === old.getAttribute(name)) continue;
    if (THE_USERS.has(name) && old.matches("input, details")) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  listen(old, handlers.get(fresh));
  if (old.matches("textarea")) return old;
  patchChildren(old, fresh);
  if (old.matches("select") && old.value !== chosen) old.value = chosen;
  if (old.matches("[type=checkbox]")) old.checked = checked;
  // A field that mirrors the address follows it, as after Back, unless it is being typed in.
  if (old.matches("[type=search]:not(:focus)")) old.value = chosen;
  return old;
}
