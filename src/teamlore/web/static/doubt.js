// After a decision, the second half of a double press would decide on a record that nobody has read.
const PAUSE_MILLISECONDS = 700;
setTimeout(() => {
  for (const button of all("[data-later-key]")) {
    button.dataset.key = button.dataset.laterKey;
    delete button.dataset.laterKey;
  }
}, PAUSE_MILLISECONDS);

const openRecord = document.querySelector(".queue [aria-current]");
if (openRecord) {
  const list = openRecord.parentElement;
  list.scrollTop = openRecord.offsetTop - (list.clientHeight - openRecord.clientHeight) / 2;
}

document.querySelector("#replace")?.addEventListener("click", () => {
  document.querySelector("#replacement").focus();
});
