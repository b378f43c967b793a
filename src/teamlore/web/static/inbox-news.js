// Follows the inbox while it is open. Nothing moves: rows are marked or added at the end,
// and the proposal that is being read stays until the person asks for another.
const openName = openRow?.dataset.name;
let news = null;
let hasStopped = false;

function show(id, isShown) {
  const element = document.getElementById(id);
  if (element) element.hidden = !isShown;
}

function mark(row, state) {
  row.dataset.state = state;
  row.querySelector(".state").textContent = state;
}

function updateRow(row, current) {
  const box = boxOf(row);
  // Without its tick, a verdict that was meant for this row would fall on the open proposal.
  box.disabled = !current && !box.checked;
  if (!current) return mark(row, "decided");
  if (current.dataset.name !== row.dataset.name) mark(row, "changed");
  else if (row.dataset.state === "decided") mark(row, "");
  row.dataset.name = current.dataset.name;
  row.dataset.ids = current.dataset.ids;
}

function updateList(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const arrivals = new Set(template.content.children);
  const count = arrivals.size;
  for (const row of list.children) {
    const current = [...arrivals].find((other) => goesBy(other, row.dataset.name));
    arrivals.delete(current);
    updateRow(row, current);
  }
  for (const row of arrivals) {
    mark(row, "new");
    list.append(row);
  }
  showCount(count);
  if (openRow) showStateOfOpenRow();
}

function showCount(count) {
  document.getElementById("pending").textContent = count || "";
  show("pending", count > 0);
  show("decide", list.children.length > 0);
  show("nothing", count === 0);
  show("arrived", count > 0);

  const waiting = [...list.children].filter((row) => row.dataset.state !== "decided");
  const position = waiting.indexOf(openRow) + 1;
  document.getElementById("position").textContent = position ? `${position} of ${count}` : `${count} waiting`;
}

function showStateOfOpenRow() {
  const isGone = openRow.dataset.state === "decided";
  show("gone", isGone);
  show("changed", !isGone && openRow.dataset.name !== openName);
}

function stopListening() {
  news?.close();
  news = null;
}

function sayStopped() {
  hasStopped = true;
  stopListening();
  show("stopped", true);
}

function listen() {
  if (news || hasStopped || document.hidden) return;
  news = new EventSource(inbox.dataset.news);
  news.addEventListener("rows", (event) => updateList(JSON.parse(event.data)));
  news.addEventListener("stopped", sayStopped);
  news.addEventListener("error", sayStopped);
}

// A browser allows only six connections to a server, so a hidden tab gives up its own.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) stopListening();
  else listen();
});

// Firefox would log the end of the connection as an error. If the person stays, it is made again.
const PAUSE_MILLISECONDS = 1000;
addEventListener("beforeunload", () => {
  stopListening();
  setTimeout(listen, PAUSE_MILLISECONDS);
});
addEventListener("pagehide", stopListening);
addEventListener("pageshow", listen);
