// The packet as an app. Each item's rating is kept in the browser under the item's id, as it is typed.
const packet = JSON.parse(document.currentScript.dataset.packet);
const { words } = packet;
const one = (selector, part = document) => part.querySelector(selector);
const all = (selector, part = document) => [...part.querySelectorAll(selector)];
const sections = new Map(all("section").map((section) => [section.dataset.id, section]));
const links = new Map(all("nav a").map((link) => [link.hash.slice(1), link]));
const pages = all(".page");
const reviewer = one("#reviewer");
const TEXTS = ["outcome", "cause", "comment", "wording"];
const [NAME, UNSAVED] = [`${packet.review}/name`, `${packet.review}/unsaved`];
const PAGE_HEIGHT = (246 / 25.4) * 96; // what Letter allows, in pixels

// What the browser would not keep, as in some private windows.
const unkept = new Map();
const keyOf = (name) => `dif-review/${packet.blind ? "blind" : "open"}/${name}`;

function read(name) {
  try {
    return unkept.get(name) ?? JSON.parse(localStorage.getItem(keyOf(name)));
  } catch {
    return null;
  }
}

function write(name, value) {
  try {
    if (value) localStorage.setItem(keyOf(name), JSON.stringify(value));
    else localStorage.removeItem(keyOf(name));
    unkept.delete(name);
  } catch {
    unkept.set(name, value);
  }
}

const ratingOf = (page) => read(page.dataset.id) || {};
const isBlank = (rating) => !TEXTS.some((name) => rating[name]) && !Object.keys(rating.expected ?? {}).length;
const isRated = (page) => all("[data-required]", page).every((question) => one(":checked", question));
const say = (message) => (one("#status").textContent = message);

function record(page) {
  const rating = { expected: {}, results: page.dataset.results };
  for (const [name, value] of new FormData(one("form", page))) (TEXTS.includes(name) ? rating : rating.expected)[name] = value;
  write(page.dataset.id, isBlank(rating) ? "" : rating);
  write(UNSAVED, true);
  one(".earlier", page).hidden = true;
  showProgress();
}

function showRatings() {
  reviewer.value = read(NAME) || "";
  for (const page of pages) {
    const rating = ratingOf(page);
    for (const field of all("input, textarea", page)) {
      const value = rating[field.name] ?? rating.expected?.[field.name] ?? "";
      if (field.type === "radio") field.checked = field.value === value;
      else if (field.value !== value) field.value = value;
    }
    one(".earlier", page).hidden = isBlank(rating) || (rating.results ?? "") === page.dataset.results;
  }
  showProgress();
}

function showProgress() {
  const rated = new Set(pages.filter(isRated));
  for (const page of pages) {
    const begun = isBlank(ratingOf(page)) ? "" : words.begun;
    one(".done", links.get(page.dataset.id)).textContent = rated.has(page) ? words.rated : begun;
  }
  one("#progress span").textContent = words.progress.replace("{count}", rated.size);
  one("#progress progress").value = rated.size;
  say(unkept.size ? words.unkept : read(UNSAVED) ? words.unsaved : "");
}

const shownId = () => (sections.has(location.hash.slice(1)) ? location.hash.slice(1) : "start");

// The next or the previous section that passes the filters.
function neighbour(step) {
  const ids = [...links.keys()].filter((id) => id === shownId() || !links.get(id).parentNode.hidden);
  return ids[ids.indexOf(shownId()) + step];
}

function show() {
  const shown = sections.get(shownId());
  for (const [id, section] of sections) {
    section.classList.toggle("shown", section === shown);
    links.get(id).setAttribute("aria-current", section === shown && "page");
  }
  if (shown.matches(".page")) one("[data-turn='1']", shown).textContent = neighbour(1) ? words.next : words.save;
  drawNext(shown);
  drawMeanwhile(shown, sections.get(neighbour(1)));
}

function turn(step) {
  if (neighbour(step)) location.hash = neighbour(step);
}

function filter() {
  const chosen = all("[data-filter]").filter((list) => list.value);
  const rows = all("nav li[data-test]");
  for (const row of rows) row.hidden = chosen.some((list) => row.dataset[list.dataset.filter] !== list.value);
  one("#none").hidden = rows.some((row) => !row.hidden);
  show();
}

function save(event) {
  event.preventDefault();
  const items = Object.fromEntries(pages.map((page) => [page.dataset.id, ratingOf(page)]));
  if (Object.values(items).every(isBlank)) return say(words.nothing);
  const file = { dif_review_ratings: packet.format, reviewer: reviewer.value, saved: new Date(), blind: packet.blind, items };
  const name = `${packet.file}-${reviewer.value.match(/[\p{L}\p{M}\p{N}]+/gu).join("-")}.json`;
  const href = URL.createObjectURL(new Blob([JSON.stringify(file)], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  write(UNSAVED, false);
  say(words.saved.replace("{file}", name));
}

// For a shared computer: what other packets keep goes too.
function erase() {
  if (!confirm(words.erase)) return;
  unkept.clear();
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith("dif-review/")) localStorage.removeItem(key);
  } catch {}
  showRatings();
}

async function load(chosen) {
  let file;
  try {
    file = JSON.parse(await chosen.text());
    if (file.dif_review_ratings !== packet.format || !file.reviewer.trim()) throw new TypeError();
    Object.values(file.items).forEach(isBlank);
  } catch {
    return say(words.damaged);
  }
  const given = pages.filter((page) => !isBlank(file.items[page.dataset.id] ?? {}));
  if (file.blind !== packet.blind || !given.length) return say(words.other);
  const typed = pages.filter((page) => !isBlank(ratingOf(page)));
  const differing = typed.filter((page) => JSON.stringify(ratingOf(page)) !== JSON.stringify(file.items[page.dataset.id]));
  const time = new Date(file.saved).toLocaleString(document.documentElement.lang);
  const stranger = reviewer.value && reviewer.value !== file.reviewer;
  if (differing.some((page) => stranger || given.includes(page)) && !confirm(words.replace.replace("{time}", time))) return;
  if (stranger) for (const page of typed) write(page.dataset.id, "");
  write(NAME, file.reviewer);
  for (const page of given) write(page.dataset.id, file.items[page.dataset.id]);
  write(UNSAVED, !stranger && typed.some((page) => !given.includes(page)));
  showRatings();
  say(words.loaded);
}

// A page that is too tall shrinks to fit. Past the smallest size that can be read, it runs on.
function layOutForPaper() {
  document.documentElement.classList.remove("app");
  one("#signed").textContent = reviewer.value;
  for (const field of all("textarea")) field.nextSibling.textContent = field.value;
  let tall = pages;
  for (const zoom of [1, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7]) {
    for (const page of tall) page.style.setProperty("--zoom", zoom);
    tall = tall.filter((page) => page.getBoundingClientRect().height > PAGE_HEIGHT + 1);
  }
  for (const page of tall) page.style.setProperty("--zoom", 0.85);
}

one("main").addEventListener("input", (event) => record(event.target.closest(".page")));
one("main").addEventListener("submit", (event) => event.preventDefault());
one("main").addEventListener("click", ({ target }) => {
  const page = target.closest(".page");
  if (target.matches("[data-untick]")) for (const box of all("input", page)) box.checked = false;
  if (target.matches("[data-untick], input")) record(page);
  if (page && target.dataset.turn === "1" && !neighbour(1)) one("#saving").requestSubmit();
  else if (target.dataset.turn) turn(Number(target.dataset.turn));
});
// After a click or a tap on a choice, the arrows turn the page, and don't change that choice.
one("main").addEventListener("click", ({ detail }) => detail && setTimeout(() => one("fieldset :focus")?.blur()));
reviewer.pattern = ".*[\\p{L}\\p{N}].*";
reviewer.addEventListener("input", () => write(NAME, reviewer.value));
one("nav").addEventListener("change", filter);
one("#saving").addEventListener("submit", save);
one("#print").addEventListener("click", () => print());
one("#load").addEventListener("click", () => one("#file").click());
one("#file").addEventListener("change", ({ target }) => load(target.files[0]).finally(() => (target.value = "")));
one("#clear").addEventListener("click", erase);
addEventListener("keydown", (event) => {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (step && !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || event.target.matches("input, textarea, select"))) turn(step);
});
addEventListener("hashchange", () => {
  show();
  links.get(shownId()).scrollIntoView({ block: "nearest", inline: "nearest" });
  one("h2", sections.get(shownId())).focus({ preventScroll: true });
  scrollTo(0, 0);
});
addEventListener("storage", showRatings); // from another tab
addEventListener("beforeunload", (event) => unkept.size && read(UNSAVED) && event.preventDefault());
addEventListener("beforeprint", layOutForPaper);
addEventListener("afterprint", () => document.documentElement.classList.add("app"));

showRatings();
show();
