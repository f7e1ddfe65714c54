"use strict";

const PAGE_SIZE = 100;
const byId = (id) => document.getElementById(id);
const [search, release, level, list, more] = ["search", "release", "level", "list", "more"].map(byId);
const releases = JSON.parse(byId("data").textContent);
const changes = releases.flatMap(({ tag, changes }) =>
  changes.map((change) => {
    const shown = [change.symbol, change.message, change.rule, tag].join("\n").toLowerCase();
    return { ...change, tag, shown, aliases: change.also.join("\n").toLowerCase() };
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

// The other name through which the search found a change, where its own words do not explain it.
function matchingAlias(change) {
  const missing = words.filter((word) => !change.shown.includes(word));
  return missing.length && change.also.find((name) => name.toLowerCase().includes(missing[0]));
}

function item(change) {
  const alias = matchingAlias(change);
  const text = node("span", "text", node("code", "", change.symbol), " ", change.message);
  if (alias) text.append(node("span", "alias muted", "also ", node("code", "", alias)));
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

function filter() {
  words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  matches = changes.filter(
    (change) =>
      (!release.value || change.tag === release.value) &&
      (!level.value || change.level === level.value) &&
      words.every((word) => change.shown.includes(word) || change.aliases.includes(word)),
  );
  const reason = byId("reason");
  reason.textContent = releases.find(({ tag }) => tag === release.value)?.reason ?? "";
  reason.hidden = !reason.textContent;
  list.replaceChildren();
  showMore();
}

for (const control of [search, release, level]) control.addEventListener("input", filter);
more.addEventListener("click", () => showMore().querySelector("summary").focus());

for (const link of document.querySelectorAll("[data-release]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    release.value = link.dataset.release;
    search.value = level.value = "";
    filter();
    byId("changes").scrollIntoView();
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

filter();
