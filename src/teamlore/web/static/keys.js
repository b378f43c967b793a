// The keys of every page, and its guards against a slip. Each page also works without its scripts.
// This runs before the page is drawn, so that no button is ever unguarded.
const all = (selector) => [...document.querySelectorAll(selector)];

// A key that comes while the next page loads would decide on something that nobody has seen.
let isLeaving = false;
let mayDiscardEdit = false;

// An editor is a form with a text box. `data-unsaved` marks one that came back with a refused text.
const editorsAsShown = new Map();

function filledIn(form) {
  const entries = [...new FormData(form)].filter(([, value]) => value);
  return JSON.stringify(entries);
}

function unsavedEditors() {
  const editors = [...editorsAsShown.keys()];
  return editors.filter((form) => "unsaved" in form.dataset || filledIn(form) !== editorsAsShown.get(form));
}

function mayLeave(submittedForm) {
  const losesAnEdit = unsavedEditors().some((form) => form !== submittedForm);
  mayDiscardEdit = !losesAnEdit || confirm("Discard your edit?");
  return mayDiscardEdit;
}

function leavesThePage(link, event) {
  const opensElsewhere = link.target || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  const isOnThisPage = link.hash && link.href.split("#")[0] === location.href.split("#")[0];
  return link.protocol.startsWith("http") && !opensElsewhere && !isOnThisPage;
}

addEventListener("click", (event) => {
  if (event.defaultPrevented) return;
  // The second half of a double click lands on the next page's button, however long that took to load.
  const button = event.target.closest("button");
  if (event.detail > 1 && button?.type === "submit" && button.form?.method === "post") {
    event.preventDefault();
  }
  const link = event.target.closest("a[href]");
  if (link instanceof HTMLAnchorElement && leavesThePage(link, event)) {
    if (mayLeave()) isLeaving = true;
    else event.preventDefault();
  }
});

addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  if (isLeaving || !mayLeave(event.target)) return event.preventDefault();
  isLeaving = true;
});

// For Back, a reload and closing the tab, only the browser can ask.
addEventListener("beforeunload", (event) => {
  if (!mayDiscardEdit && unsavedEditors().length) return event.preventDefault();
  document.body?.classList.add("leaving");
});

addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  isLeaving = false;
  mayDiscardEdit = false;
  document.body.classList.remove("leaving");
});

// Keys wait for the section's own script, which restores what is selected.
let isReady = false;
addEventListener("DOMContentLoaded", () => {
  isReady = true;
  for (const form of all("form[method=post]")) {
    if (form.querySelector("textarea, input[type=text]")) editorsAsShown.set(form, filledIn(form));
  }
  // Leaving the inbox for another page ends its selection, unless one comes Back.
  if (!document.getElementById("inbox")) sessionStorage.setItem("left-inbox", "yes");
});

addEventListener("keydown", (event) => {
  if (!isReady || isLeaving || event.repeat || event.altKey || event.isComposing) return;
  const key = (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + event.key;
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])");
  // Enter would submit the list's form, and so accept the proposal that is open rather than this one.
  if (key === "Enter" && event.target.name === "selected") {
    event.preventDefault();
    return event.target.click();
  }
  if (key === "/" && event.target.type === "search" && !event.target.value) return event.preventDefault();
  const control = all("[data-key]").find((one) => one.dataset.key === key && !one.closest("[hidden]"));
  if (isTyping && key === "Escape" && !control) return event.target.blur();
  if (!control || (isTyping && key.length === 1)) return;
  event.preventDefault();
  if (control.type === "search") return control.focus();
  control.click();
});
