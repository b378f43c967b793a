// The editor's lists, and its question before unsaved changes are left. The form works without it.
{
  const form = document.querySelector("#editor");
  const controlOf = (row) => row.querySelector("input, textarea");

  function filledIn() {
    const entries = [...new FormData(form)].filter(([, value]) => value);
    return JSON.stringify(entries);
  }

  const asShown = filledIn();
  let mayLeave = false;

  function isUnsaved() {
    return "unsaved" in form.dataset || filledIn() !== asShown;
  }

  // Each list ends in an empty row. Typing in that one adds another.
  for (const list of form.querySelectorAll("[data-list]")) {
    const rows = () => [...list.querySelectorAll(".row")];
    const emptyRow = rows().at(-1).cloneNode(true);

    function update() {
      if (controlOf(rows().at(-1)).value) {
        rows().at(-1).after(emptyRow.cloneNode(true));
      }
      for (const row of rows()) {
        row.querySelector("[data-remove]").hidden = row === rows().at(-1);
        // A citation's state is that of the place which it had.
        const state = row.querySelector(".state");
        if (state) state.hidden = controlOf(row).value !== controlOf(row).defaultValue;
      }
    }

    list.addEventListener("input", update);
    list.addEventListener("click", (event) => {
      const button = event.target.closest("button");
      if (!button) return;
      const row = button.closest(".row");
      if (button.dataset.pointTo) {
        controlOf(row).value = button.dataset.pointTo;
        controlOf(row).focus();
      } else {
        controlOf(row.nextElementSibling).focus();
        row.remove();
      }
      update();
    });
    update();
  }
  for (const button of form.querySelectorAll("[data-point-to]")) button.hidden = false;

  form.querySelector("[aria-invalid]")?.focus();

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
    if (mayLeave || !isUnsaved()) return;
    event.stopImmediatePropagation();
    event.preventDefault();
  }

  addEventListener("click", askBeforeFollowing, { capture: true });
  addEventListener("keydown", followLinkOfKey, { capture: true });
  addEventListener("beforeunload", askBeforeUnloading, { capture: true });
}
