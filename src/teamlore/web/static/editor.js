// Adds and removes the rows of the editor's lists. The form also works without this.
{
  const form = document.querySelector("#editor");
  const controlOf = (row) => row.querySelector("input, textarea");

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
        // No field is left to show that something has changed.
        form.dataset.unsaved = "";
      }
      update();
    });
    update();
  }
  for (const button of form.querySelectorAll("[data-point-to]")) button.hidden = false;

  form.querySelector("[aria-invalid]")?.focus();
}
