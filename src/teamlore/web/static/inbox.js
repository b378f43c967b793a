// The ticks in the list, which last from page to page.
// A tick's value is `ID:VERSION` as of when it was made, so that a later change is refused.
const inbox = document.getElementById("inbox");
const list = inbox.querySelector(".queue ol");
const openRow = list.querySelector("[aria-current]");
const boxOf = (row) => row.querySelector("input");

// A repeat gives a proposal a new id, so a row also lists the ids that it had before.
function goesBy(row, name) {
  const id = name.split(":")[0];
  return row.dataset.ids.split(" ").includes(id);
}

function keptTicks(isBack) {
  if (inbox.dataset.ticks === "clear") return [];
  if (sessionStorage.getItem("left-inbox") && !isBack) return [];
  return JSON.parse(sessionStorage.getItem("selected") ?? "[]");
}

function restoreTicks(isBack) {
  const kept = keptTicks(isBack);
  for (const row of list.children) {
    const tick = kept.find((name) => goesBy(row, name));
    const isRenewed = row === openRow && inbox.dataset.ticks === "renew";
    const box = boxOf(row);
    box.checked = Boolean(tick);
    box.value = tick && !isRenewed ? tick : row.dataset.name;
  }
  delete inbox.dataset.ticks;
  sessionStorage.removeItem("left-inbox");
  saveTicks();
}

function saveTicks() {
  const ticks = all("input[name=selected]:checked").map((box) => box.value);
  sessionStorage.setItem("selected", JSON.stringify(ticks));
  for (const label of all("[data-selected]")) {
    label.replaceChildren();
    if (!ticks.length) continue;
    const word = document.createElement("span");
    word.className = "unseen";
    word.textContent = " selected";
    label.append(` ${ticks.length}`, word);
  }
}

list.addEventListener("change", (event) => {
  event.target.value = event.target.closest("li").dataset.name;
  saveTicks();
});

addEventListener("pageshow", (event) => {
  if (event.persisted) restoreTicks(true);
});

restoreTicks(performance.getEntriesByType("navigation")[0]?.type === "back_forward");
// A reload, or Back, must come to this proposal, and must not send a form again.
history.replaceState(null, "", inbox.dataset.address);
if (openRow) list.scrollTop = openRow.offsetTop - (list.clientHeight - openRow.offsetHeight) / 2;
