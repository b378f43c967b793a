// Search as you type. The address holds the query, the filters and the page, and the history entry
// holds the row, so Back and a reload return to the same place. The browser restores the scroll.
const search = document.getElementById("search");
const results = document.getElementById("results");
const PAUSE_MS = 90;
let timer;
let latestInput = 0;

function rowLinks() {
  return [...results.querySelectorAll("a[data-record]")];
}

async function showResults(address, input) {
  const answer = await fetch(`${address}&part=1`).catch(() => null);
  const text = answer?.ok ? await answer.text() : null;
  // A request also fails when the person leaves the page, and that must not pull them back.
  const isLeaving = document.body.classList.contains("leaving");
  if (input !== latestInput || isLeaving) return;
  if (text === null) return location.replace(address);
  const wasOnARow = results.contains(document.activeElement);
  results.innerHTML = text;
  if (wasOnARow) restoreFocus();
}

function noteInput() {
  const address = `/browse?${new URLSearchParams(new FormData(search))}`;
  history.replaceState(null, "", address);
  latestInput += 1;
  clearTimeout(timer);
  timer = setTimeout(showResults, PAUSE_MS, address, latestInput);
}

function noteRow(event) {
  const record = event.target.closest("a[data-record]")?.dataset.record;
  const isAStop = record || event.target === search.elements.q;
  if (isAStop && record !== history.state?.record) history.replaceState({ record }, "");
}

function restoreFocus() {
  const links = rowLinks();
  let link = links.find((one) => one.dataset.record === history.state?.record);
  const isALaterPage = new URLSearchParams(location.search).has("start");
  if (!link && isALaterPage) link = links[0];
  (link ?? search.elements.q).focus({ preventScroll: true });
}

function moveByArrow(event) {
  const stops = [search.elements.q, ...rowLinks()];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || !stops.includes(event.target)) return;
  event.preventDefault();
  stops[stops.indexOf(event.target) + step]?.focus();
}

if (search) {
  restoreFocus();
  search.addEventListener("input", noteInput);
  addEventListener("focusin", noteRow);
  // Safari does not focus a link that is clicked.
  addEventListener("click", noteRow);
  addEventListener("keydown", moveByArrow);
}
