// Keys, the selection, and search as you type. Every page also works without this.
const all = (selector) => [...document.querySelectorAll(selector)];

// A key that comes while the next page loads would decide on something that nobody has seen.
let isLeaving = false;
addEventListener("beforeunload", () => document.body.classList.add("leaving"));
addEventListener("pageshow", () => {
  isLeaving = false;
  document.body.classList.remove("leaving");
});
addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (isLeaving) event.preventDefault();
  isLeaving = true;
  if (event.target.id === "decide") sessionStorage.setItem("ended", "by a decision");
});

addEventListener("keydown", (event) => {
  if (isLeaving || event.repeat || event.altKey || event.isComposing) return;
  const key = (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + event.key;
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])");
  // Enter would submit the list's form, and so accept the proposal that is open rather than this one.
  if (key === "Enter" && event.target.name === "selected") {
    event.preventDefault();
    return event.target.click();
  }
  if (key === "/" && event.target.type === "search" && !event.target.value) return event.preventDefault();
  const control = all("[data-key]").find((one) => one.dataset.key === key);
  if (isTyping && key === "Escape" && !control) return event.target.blur();
  if (!control || (isTyping && key.length === 1)) return;
  const editor = document.querySelector("textarea");
  const losesAnEdit = editor && (editor.value !== editor.defaultValue || all(".notice.bad").length) && key !== "Ctrl+Enter";
  if (losesAnEdit && !confirm("Discard your edit?")) return;
  event.preventDefault();
  if (control.type === "search") return control.focus();
  control.click();
  isLeaving ||= control.matches("a");
});

// A selection keeps the mark from when it was made, so a later change is refused.
const boxes = all("input[name=selected]");
// A value is `ID:KEY.VERSION`. Only the key outlasts a repeat of the proposal.
const keyOf = (value) => value.split(/[:.]/)[1];
// A decision ends it, unless that only led to an unseen proposal. So does any other page, unless one comes Back.
const ended = sessionStorage.getItem("ended");
const isBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
const goesOn = !ended || (ended === "by a decision" ? new URLSearchParams(location.search).has("unseen") : isBack);
const kept = goesOn ? JSON.parse(sessionStorage.getItem("selected") ?? "[]") : [];
function noteSelection() {
  const values = boxes.filter((box) => box.checked).map((box) => box.value);
  sessionStorage.setItem("selected", JSON.stringify(values));
  for (const label of all("[data-selected]")) label.textContent = values.length ? ` ${values.length} selected` : "";
}
for (const box of boxes) {
  const current = box.value;
  const value = kept.find((one) => keyOf(one) === keyOf(current));
  Object.assign(box, { checked: Boolean(value), value: value ?? current });
  box.addEventListener("change", () => {
    box.value = current;
    noteSelection();
  });
}
if (!boxes.length) sessionStorage.setItem("ended", ended ?? "by another page");
if (boxes.length) {
  sessionStorage.removeItem("ended");
  noteSelection();
  const open = document.querySelector(".queue [aria-current]");
  open.parentElement.scrollTop = open.offsetTop - open.parentElement.clientHeight / 2;
}

const search = document.getElementById("search");
if (search) {
  const results = document.getElementById("results");
  let timer;
  let latest = 0;
  async function update() {
    const address = `/browse?${new URLSearchParams(new FormData(search))}`;
    const mine = ++latest;
    const answer = await fetch(`${address}&part=1`).catch(() => null);
    const text = answer?.ok ? await answer.text() : null;
    if (mine !== latest) return;
    if (text === null) return location.assign(address);
    results.innerHTML = text;
    history.replaceState(null, "", address);
  }
  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(update, 90);
  });
  addEventListener("keydown", (event) => {
    const stops = [search.elements.q, ...all("#results li > a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !stops.includes(event.target)) return;
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  });
}

for (const ring of all(".ring")) ring.scrollLeft = (ring.scrollWidth - ring.clientWidth) / 2;
for (const node of all("[data-node]")) {
  const chords = all(".chord").filter((chord) => chord.dataset.ends.split(" ").includes(node.dataset.node));
  for (const [name, isLit] of Object.entries({ mouseenter: true, focus: true, mouseleave: false, blur: false })) {
    node.addEventListener(name, () => chords.forEach((chord) => chord.classList.toggle("lit", isLit)));
  }
}
