// The list, the address and the keyboard. search.js comes before this in the same script.

const PAGE_SIZE = 100;
const MOST_NAMES = 3;
const [search, release, level, list, more] = ["search", "release", "level", "list", "more"].map(byId);
const controls = { release, level, search };
let matches = [];

// Strings are only ever appended as text nodes.
function node(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

const number = (value) => value.toLocaleString("en");

function item(match, index) {
  const { change, other } = match;
  const text = node("span", "text", node("code", "", change.symbol), " ", change.message);
  if (change.open) text.prepend(node("span", "badge open", "not checked"));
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
  const row = node("li", "", node("details", "", summary, node("dl", "", ...pairs)));
  if (match.rank === LOOSE && matches[index - 1]?.rank !== LOOSE) {
    row.prepend(node("p", "divider muted", "Other matches"));
  }
  return row;
}

function showMore() {
  const start = list.children.length;
  list.append(...matches.slice(start, start + PAGE_SIZE).map((match, at) => item(match, start + at)));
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

// What the search is, as a name: one with a history, one that never changed, or none at all.
function answer({ word, names, found, changed }) {
  const lines = names.slice(0, MOST_NAMES).map(({ name, story, status }) => {
    const tags = [...(changed.get(name) ?? [])];
    const when = tags.length === 1 ? tags[0] : `${tags.length} releases`;
    const told = story || (tags.length ? `changed in ${when}` : "no release reports a change to it");
    return node("p", "", node("code", "", name), `: ${told}. `, status ?? "");
  });
  if (names.length > MOST_NAMES) {
    lines.push(node("p", "muted", `${number(names.length)} names end in ${word}. The list has the changes of all.`));
  }
  if (!word || names.length || found.length) return lines;
  const line = node("p", "", "No release has the public name ", node("code", "", word), ", and no change mentions it.");
  const links = closest(word, MOST_NAMES).map((name) => {
    const link = node("a", "", name);
    link.href = address({ search: name });
    return link;
  });
  if (links.length) line.append(" Did you mean ", ...links.flatMap((link) => [" or ", link]).slice(1), "?");
  return [line];
}

function filter() {
  const result = find(search.value);
  const { found } = result;
  matches = found.filter(
    ({ change }) =>
      (!release.value || change.tag === release.value) && (!level.value || change.level === level.value),
  );
  byId("answer").replaceChildren(...answer(result));
  for (const link of document.querySelectorAll("nav a")) link.href = address(view(), link.dataset.section);
  const chosen = releases.find(({ tag }) => tag === release.value);
  const [reason, warnings, elsewhere] = ["reason", "warnings", "elsewhere"].map(byId);
  reason.textContent = chosen?.reason ?? "";
  reason.hidden = !chosen;
  warnings.replaceChildren(...(chosen?.warnings ?? []).map((text) => node("li", "", `Warning: ${text}`)));
  warnings.hidden = !warnings.children.length;
  elsewhere.hidden = matches.length > 0 || !changes.length;
  elsewhere.replaceChildren(button("Clear the filters", {}));
  // Loose matches in this release must not hide that the name's own changes are in another.
  const best = found.filter(({ rank }) => rank !== LOOSE);
  const sought = best.length ? best : found;
  if (search.value.trim() && sought.length && !matches.some((match) => !best.length || match.rank !== LOOSE)) {
    const tags = [...new Set(sought.map(({ change }) => change.tag))];
    const where = tags.slice(0, 5).join(", ") + (tags.length > 5 ? " and others" : "");
    elsewhere.prepend(`There are matches in ${where}. `, button("Show them", { search: search.value }), " ");
    elsewhere.hidden = false;
  }
  list.replaceChildren();
  showMore();
}

const view = () => ({ release: release.value, level: level.value, search: search.value });

// The address holds the view, so that a link, a reload and Back all restore it.
function address(values, section = "changes") {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value));
  if (!query.toString()) return `#${section}`;
  if (section !== "changes") query.set("at", section);
  return `#${query}`;
}

// Sets the controls from the address. Returns the section that it leads to, if any.
function readAddress() {
  const values = new URLSearchParams(location.hash.slice(1));
  const asked = (name) => values.get(name)?.trim() ?? "";
  search.value = values.get("search") ?? "";
  release.value = releaseCalled(asked("release"))?.tag ?? "";
  level.value = asked("level").toLowerCase();
  if (level.selectedIndex < 0) level.value = "";
  const unknown = ["release", "level"].filter((name) => asked(name) && !controls[name].value);
  byId("notice").hidden = !unknown.length;
  byId("notice").textContent = unknown
    .map((name) => `This history has no ${name} "${asked(name)}", so all ${name}s are listed.`)
    .join(" ");
  const isView = Object.keys(controls).some((name) => values.has(name));
  const sections = [...document.querySelectorAll("section")];
  const named = sections.find(({ id }) => id === values.get("at") || values.has(id));
  return named ?? (isView ? byId("changes") : null);
}

// What Back can return the focus to. The list's rows are made anew, so they are not among these.
const stops = [...document.querySelectorAll("a, input, select")];

function restore() {
  typed = null;
  const section = readAddress();
  filter();
  const left = stops[history.state?.focus];
  if (left) {
    left.focus();
  } else if (section) {
    // On a heading, PageDown scrolls and Tab leads on. On a dropdown, keys would change the view.
    section.querySelector("h2").focus({ preventScroll: true });
    section.scrollIntoView();
  }
}

function step(to, from = document.activeElement) {
  const isNew = to !== location.hash;
  history.replaceState(isNew ? { focus: stops.indexOf(from) } : null, "");
  if (isNew) history.pushState(null, "", to);
}

function go(values) {
  step(address(values));
  restore();
}

// One search is one step back, however many keys it took. This is its text before any deleting,
// or null once it is finished.
let typed = null;

// Whether so much is gone that this is another search, and not a slip that is being put right.
function isAnother(before, now) {
  let [start, end] = [0, 0];
  const shorter = Math.min(before.length, now.length);
  while (start < shorter && before[start] === now[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === now.at(-1 - end)) end++;
  return before.length - start - end > Math.min(2, before.length / 3);
}

function onInput({ target, inputType }) {
  if (target === search && typed !== null && isAnother(typed, search.value)) {
    history.replaceState(null, "", address({ ...view(), search: typed }));
    typed = null;
  }
  if (target !== search || typed === null) step(address(view()), target);
  history.replaceState({ focus: stops.indexOf(target) }, "", address(view()));
  if (target !== search) typed = null;
  else if (inputType?.startsWith("delete")) typed ??= "";
  else typed = search.value;
  byId("notice").hidden = true;
  filter();
}

search.addEventListener("input", onInput);
for (const dropdown of [release, level]) dropdown.addEventListener("change", onInput);
search.addEventListener("blur", () => (typed = null));
search.addEventListener("keydown", ({ key }) => {
  if (key === "Enter") typed = null;
});
// A browser puts back the controls' old values after the page's script has run.
for (const event of ["hashchange", "pageshow"]) addEventListener(event, restore);
more.addEventListener("click", () => showMore().querySelector("summary").focus());

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  // With a modifier, the browser opens a tab or a window.
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  step(link.hash, link);
  restore();
});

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
