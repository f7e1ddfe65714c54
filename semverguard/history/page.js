"use strict";

const PAGE_SIZE = 100;
const byId = (id) => document.getElementById(id);
const [search, release, level, list, more] = ["search", "release", "level", "list", "more"].map(byId);
const { releases, members } = JSON.parse(byId("data").textContent);
const controls = { release, level, search };
const changes = releases.flatMap(({ tag, changes }) =>
  changes.map((change) => {
    const shown = [change.symbol, change.message, change.rule, tag].join("\n").toLowerCase();
    return { ...change, tag, shown };
  }),
);
let words = [];
let matches = [];

// Strings are only ever appended as text nodes.
function node(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

const number = (value) => value.toLocaleString("en");

// The names that came or went with a module or class. They are many, so only a search spells them.
function inner(change) {
  return (change.inner ??= change.within.flatMap(([path, list]) => [
    path,
    ...members[list].map((name) => `${path}.${name}`),
  ]));
}

// The other name through which the search found a change, where its own words do not explain it.
function otherName(change) {
  const missing = words.filter((word) => !change.shown.includes(word));
  const fits = (name) => missing.every((word) => name.toLowerCase().includes(word));
  if (!missing.length) return null;
  const alias = change.also.find(fits);
  const held = !alias && inner(change).find(fits);
  return alias ? ["also ", alias] : held ? ["with it, ", held] : undefined;
}

function item(change) {
  const other = otherName(change);
  const text = node("span", "text", node("code", "", change.symbol), " ", change.message);
  if (other) text.append(node("span", "alias muted", other[0], node("code", "", other[1])));
  const summary = node(
    "summary",
    "",
    node("span", "tag muted", change.tag),
    node("span", `badge ${change.level}`, change.level),
    text,
  );
  const facts = { Rule: change.rule, ...change.details, Also: change.also.join("\n") };
  const pairs = Object.entries(facts)
    .filter(([, value]) => value)
    .flatMap(([label, value]) => [node("dt", "muted", label), node("dd", "", value)]);
  return node("li", "", node("details", "", summary, node("dl", "", ...pairs)));
}

function showMore() {
  const start = list.children.length;
  list.append(...matches.slice(start, start + PAGE_SIZE).map(item));
  more.hidden = list.children.length === matches.length;
  list.hidden = !matches.length;
  const part = more.hidden ? "" : ` The first ${number(list.children.length)} are shown.`;
  byId("count").textContent = `${number(matches.length)} of ${number(changes.length)} changes.${part}`;
  return list.children[start];
}

function button(text, values) {
  const made = node("button", "", text);
  made.addEventListener("click", () => go(values));
  return made;
}

function filter() {
  words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const found = changes.filter((change) => otherName(change) !== undefined);
  matches = found.filter(
    (change) =>
      (!release.value || change.tag === release.value) && (!level.value || change.level === level.value),
  );
  const chosen = releases.find(({ tag }) => tag === release.value);
  const [reason, warnings, elsewhere] = ["reason", "warnings", "elsewhere"].map(byId);
  reason.textContent = chosen?.reason ?? "";
  reason.hidden = !chosen;
  warnings.replaceChildren(...(chosen?.warnings ?? []).map((text) => node("li", "", `Warning: ${text}`)));
  warnings.hidden = !warnings.children.length;
  elsewhere.hidden = matches.length > 0 || !changes.length;
  elsewhere.replaceChildren(button("Clear the filters", {}));
  if (words.length && found.length) {
    const tags = [...new Set(found.map(({ tag }) => tag))];
    const where = tags.slice(0, 5).join(", ") + (tags.length > 5 ? " and others" : "");
    elsewhere.prepend(`There are matches in ${where}. `, button("Show them", { search: search.value }), " ");
  }
  list.replaceChildren();
  showMore();
}

// The address holds the view, so that a link, a reload and Back all restore it.
function address(values) {
  return `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString() || "changes"}`;
}

function restore() {
  const values = new URLSearchParams(location.hash.slice(1));
  for (const [name, control] of Object.entries(controls)) {
    control.value = values.get(name) ?? "";
    if (control.selectedIndex < 0) control.value = "";
  }
  filter();
  if (Object.keys(controls).some((name) => values.has(name))) byId("changes").scrollIntoView();
}

function go(values) {
  history.pushState(null, "", address(values));
  restore();
}

let isTyping = false;
for (const control of Object.values(controls)) {
  control.addEventListener("input", () => {
    const values = { release: release.value, level: level.value, search: search.value };
    // One search is one step back, however many keys it took.
    history[isTyping && control === search ? "replaceState" : "pushState"](null, "", address(values));
    isTyping = control === search;
    filter();
  });
}
search.addEventListener("blur", () => (isTyping = false));
// A browser puts back the controls' old values after the page's script has run.
for (const event of ["hashchange", "pageshow"]) addEventListener(event, () => ((isTyping = false), restore()));
more.addEventListener("click", () => showMore().querySelector("summary").focus());

for (const link of document.querySelectorAll("[data-release]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    go({ release: link.dataset.release });
    release.focus({ preventScroll: true });
  });
}

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
  }
});

// The chart is one stop for Tab, and the arrow keys move within it.
const columns = [...document.querySelectorAll(".column")];
let stop = columns.at(-1);
stop.tabIndex = 0;
const scroller = stop.closest(".scroll");
scroller.scrollLeft = stop.offsetLeft;
if (scroller.scrollLeft) byId("readout").append(" Scroll left for earlier releases.");
columns.forEach((column, index) => {
  const describe = () => (byId("readout").textContent = column.getAttribute("aria-label"));
  column.addEventListener("pointerenter", describe);
  column.addEventListener("focus", () => {
    stop.tabIndex = -1;
    stop = column;
    stop.tabIndex = 0;
    describe();
  });
  column.addEventListener("keydown", (event) => {
    const targets = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: columns.length - 1 };
    if (event.key in targets && !event.altKey) {
      event.preventDefault();
      columns[targets[event.key]]?.focus();
    }
  });
});

restore();
