// The Health tabs: keep the place in a long list, and follow the progress.
(() => {
  const PLACE = "health place";
  const POLL_MILLISECONDS = 500;

  function rememberPlace() {
    sessionStorage.setItem(PLACE, JSON.stringify({ path: location.pathname, top: scrollY }));
  }

  function returnToPlace() {
    const place = JSON.parse(sessionStorage.getItem(PLACE));
    sessionStorage.removeItem(PLACE);
    // A notice is at the top, and must be seen.
    if (place?.path === location.pathname && !document.querySelector(".notices .notice")) {
      scrollTo(0, place.top);
    }
  }

  async function followProgress() {
    const shown = document.querySelector("#progress");
    let text;
    try {
      text = await (await fetch(shown.dataset.address)).text();
    } catch {
      shown.textContent = "The server has stopped.";
      return;
    }
    const latest = new DOMParser().parseFromString(text, "text/html").querySelector("#progress");
    if (!latest) {
      location.replace(shown.dataset.address);
      return;
    }
    latest.querySelector("noscript").remove();
    shown.replaceChildren(...latest.childNodes);
    setTimeout(followProgress, POLL_MILLISECONDS);
  }

  addEventListener("submit", rememberPlace);
  document.querySelector("a.more")?.addEventListener("click", rememberPlace);
  if (document.querySelector("#progress")) {
    setTimeout(followProgress, POLL_MILLISECONDS);
  } else {
    returnToPlace();
  }
})();
