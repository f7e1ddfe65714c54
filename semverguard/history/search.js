"use strict";

// Finds changes and names. Which names a change takes along was decided in names.py.

const byId = (id) => document.getElementById(id);
const { releases, lives, members, wrapping } = JSON.parse(byId("data").textContent);
const changes = releases.flatMap(({ tag, changes }) =>
  // What keeps a release from a verdict comes first, whatever level it counts for.
  [...changes.filter(({ open }) => open), ...changes.filter(({ open }) => !open)].map((change) => {
    const shown = [change.symbol, change.message, change.rule, tag, change.open ? "not checked" : ""];
    return { ...change, tag, shown: shown.join("\n").toLowerCase() };
  }),
);

// How well a change fits a name: it is the name's, or a member's, or only has the same letters.
const [OWN, INSIDE, LOOSE] = [0, 1, 2];

// Names are many, so only a search spells them out.
const unpacked = (packed) => packed.flatMap(([prefix, at]) => members[at].map((last) => prefix + last));
const along = (change) => (change.alongNames ??= unpacked(change.along));
let known;
function allNames() {
  if (known) return known;
  // Some names are in no module or class, and only a change has them: `lib.open().mode`.
  const told = new Map(changes.flatMap(({ symbol, also }) => [symbol, ...also]).map((name) => [name, {}]));
  for (const life of lives) for (const name of unpacked(life.names)) told.set(name, life);
  known = [...told].map(([name, { story, status }]) => ({ name, story, status, lower: name.toLowerCase() }));
  return known;
}

const unwrapped = (text) => text.replace(new RegExp(wrapping, "g"), "");
const depth = (name) => name.split(".").length;
const shortestFirst = (a, b) => depth(a.name) - depth(b.name) || a.name.localeCompare(b.name, "en");

// The whole name, or else those that end so. Letter case only tells `Option` from `option`.
function namesCalled(word) {
  const [lower, ending] = [word.toLowerCase(), `.${word.toLowerCase()}`];
  const fitting = allNames().filter((each) => each.lower === lower || each.lower.endsWith(ending));
  const tests = [({ name }) => name === word, ({ name }) => name.endsWith(`.${word}`)];
  const best = tests.map((test) => fitting.filter(test)).find((names) => names.length);
  return (best ?? fitting).sort(shortestFirst);
}

// The match that `history --symbol` would make for any of `names`. `changed` gathers their tags.
function byName(change, names, changed) {
  let match;
  function consider(name, rank, other) {
    if (!names.has(name)) return;
    changed.set(name, (changed.get(name) ?? new Set()).add(change.tag));
    if (!match || rank < match.rank) match = { change, rank, other };
  }
  for (const name of [change.symbol, ...change.also]) {
    const other = name === change.symbol ? null : ["also ", name];
    consider(name, OWN, other);
    for (let dot = name.indexOf("."); dot >= 0; dot = name.indexOf(".", dot + 1)) {
      const holder = name.slice(0, dot).replace(/\(\)$/, "");
      consider(holder, name.slice(dot) === ".__init__" ? OWN : INSIDE, other);
    }
  }
  for (const name of along(change)) consider(name, OWN, ["with it, ", name]);
  return match;
}

// The match where each word is in the change's own text, or in one of its other names.
function byWords(change, words, rank) {
  const missing = words.filter((word) => !change.shown.includes(word));
  if (!missing.length) return { change, rank, other: null };
  const fits = (name) => missing.every((word) => name.toLowerCase().includes(word));
  const alias = change.also.find(fits);
  if (alias) return { change, rank, other: ["also ", alias] };
  const held = along(change).find(fits);
  return held && { change, rank, other: ["with it, ", held] };
}

// `word` is the search if it could be a name, and `names` are those that it stands for.
function find(text) {
  // A call's arguments may have spaces, and are no words to look for.
  const parts = text.replace(/([^\s(])\([^)]+\)?/g, "$1()").split(/\s+/).filter(Boolean);
  const words = parts.map((part) => unwrapped(part) || part);
  const word = words.length === 1 ? words[0] : "";
  const names = word ? namesCalled(word) : [];
  const [wanted, changed] = [new Set(names.map(({ name }) => name)), new Map()];
  const lower = words.map((each) => each.toLowerCase());
  const found = changes.map((change) =>
    names.length
      ? (byName(change, wanted, changed) ?? byWords(change, lower, LOOSE))
      : byWords(change, lower, OWN),
  );
  return { word, names, changed, found: found.filter(Boolean).sort((a, b) => a.rank - b.rank) };
}

// How many letters must be added, dropped or replaced to make one text of the other.
function distance(one, other) {
  let row = [...Array(other.length + 1).keys()];
  for (let i = 0; i < one.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < other.length; j++) {
      next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (one[i] === other[j] ? 0 : 1)));
    }
    row = next;
  }
  return row.at(-1);
}

// The names whose last part starts with the word's, or is a slip away from it.
function closest(word, most) {
  const wanted = word.toLowerCase().slice(-200);
  const ending = (name, parts) => name.split(".").slice(-parts).join(".");
  const last = ending(wanted, 1);
  const verdicts = new Map();
  function isClose(other) {
    if (!verdicts.has(other)) {
      const slips = last.length > 3 ? 2 : 1;
      const isNear = Math.abs(other.length - last.length) <= slips && distance(last, other) <= slips;
      verdicts.set(other, isNear || (last.length > 2 && other.startsWith(last)));
    }
    return verdicts.get(other);
  }
  return allNames()
    .filter(({ lower }) => isClose(lower.slice(lower.lastIndexOf(".") + 1)))
    .map(({ name, lower }) => ({ name, away: distance(wanted, ending(lower, depth(wanted))) }))
    .sort((a, b) => a.away - b.away || shortestFirst(a, b))
    .filter(({ away }, at, all) => at < most && away <= all[0].away + 1)
    .map(({ name }) => name);
}

// A release by its tag, or by its version in any spelling: v8.1.0, 8.1.0 and 8.1 are one.
function releaseCalled(text) {
  const plain = (version) => version.toLowerCase().replace(/^v/, "").replace(/(\.0)+$/, "");
  return (
    releases.find(({ tag }) => tag === text) ??
    releases.find(({ tag, version }) => [tag, version].map(plain).includes(plain(text)))
  );
}
