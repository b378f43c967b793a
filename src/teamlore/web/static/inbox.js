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
if (boxes.length) {
  sessionStorage.removeItem("ended");
  noteSelection();
  const open = document.querySelector(".queue [aria-current]");
  open.parentElement.scrollTop = open.offsetTop - open.parentElement.clientHeight / 2;
}
