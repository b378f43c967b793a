// Search as you type.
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
