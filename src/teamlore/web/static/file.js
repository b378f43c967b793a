// Bring the marked line into view. After Back or a reload, the browser restores the place itself.
const [arrival] = performance.getEntriesByType("navigation");
if (arrival.type === "navigate") {
  document.querySelector(".source [aria-current]")?.scrollIntoView({ block: "center" });
}
