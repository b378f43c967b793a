// Pointing at a node of the ring lights its links.
for (const ring of all(".ring")) ring.scrollLeft = (ring.scrollWidth - ring.clientWidth) / 2;
for (const node of all("[data-node]")) {
  const chords = all(".chord").filter((chord) => chord.dataset.ends.split(" ").includes(node.dataset.node));
  for (const [name, isLit] of Object.entries({ mouseenter: true, focus: true, mouseleave: false, blur: false })) {
    node.addEventListener(name, () => chords.forEach((chord) => chord.classList.toggle("lit", isLit)));
  }
}
