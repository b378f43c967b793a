// The keys of every page. Each page also works without its scripts.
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

// Leaving the inbox for another section ends its selection.
if (!document.querySelector("input[name=selected]") && !sessionStorage.getItem("ended")) {
  sessionStorage.setItem("ended", "by another page");
}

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
