// Asks before the editor is left with unsaved changes.
{
  const form = document.querySelector("#editor");

  function filledIn() {
    const entries = [...new FormData(form)].filter(([, value]) => value);
    return JSON.stringify(entries);
  }

  const asShown = filledIn();
  let mayLeave = false;

  function isUnsaved() {
    return "unsaved" in form.dataset || filledIn() !== asShown;
  }

  form.addEventListener("submit", () => {
    mayLeave = true;
  });
  addEventListener("pageshow", () => {
    mayLeave = false;
  });

  // These listeners come before those of every page, so that a person is asked only once.
  function askBeforeFollowing(event) {
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    const link = event.target.closest("a[href]:not([href^='#'])");
    if (!link || opensElsewhere || !isUnsaved()) return;
    event.stopImmediatePropagation();
    mayLeave = confirm("Discard your changes?");
    if (!mayLeave) event.preventDefault();
  }

  function followLinkOfKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const isTyping = event.target.matches("input, textarea, select");
    if (isTyping && event.key !== "Escape") return;
    const links = [...document.querySelectorAll("a[data-key]")];
    const link = links.find((one) => one.dataset.key === event.key);
    if (!link) return;
    event.stopImmediatePropagation();
    event.preventDefault();
    link.click();
  }

  function askBeforeUnloading(event) {
    event.stopImmediatePropagation();
    if (!mayLeave && isUnsaved()) event.preventDefault();
  }

  addEventListener("click", askBeforeFollowing, { capture: true });
  addEventListener("keydown", followLinkOfKey, { capture: true });
  addEventListener("beforeunload", askBeforeUnloading, { capture: true });
}
