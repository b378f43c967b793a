// Pointing at a node of the ring lights its links.
for (const ring of all(".ring")) ring.scrollLeft = (ring.scrollWidth - ring.clientWidth) / 2;
for (const node of all("[data-node]")) {
  const chords = all(".chord").filter((chord) => chord.dataset.ends.split(" ").includes(node.dataset.node));
  for (const [name, isLit] of Object.entries({ mouseenter: true, focus: true, mouseleave: false, blur: false })) {
    node.addEventListener(name, () => chords.forEach((chord) => chord.classList.toggle("lit", isLit)));
  }
}

// In the tree, j and k move between the rows that can be opened.
const treeRows = all("[data-row]");
addEventListener("keydown", (event) => {
  const step = { j: 1, k: -1 }[event.key];
  if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
  const focusedRow = document.activeElement.closest("tr");
  const position = treeRows.findIndex((link) => link.closest("tr") === focusedRow);
  treeRows[position < 0 ? 0 : position + step]?.focus();
});
