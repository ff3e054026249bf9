(() => {
  if (window.difReviewFrame) return;
  window.difReviewFrame = true;

  // The address follows the user's place. Only another page is a step for the Back button.
  const push = history.pushState.bind(history);
  history.pushState = (state, title, address) => {
    const samePage = new URL(address, location.href).pathname === location.pathname;
    if (samePage) history.replaceState(state, title, address);
    else push(state, title, address);
  };

  // A restarted server knows none of the page's buttons, and would ignore the first one pressed.
  const app = document.querySelector("[data-testid=stApp]");
  new MutationObserver(() => {
    if (app.dataset.testConnectionState !== "CONNECTED") return;
    setTimeout(() => document.querySelector(".st-key-frame button")?.click());
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });

  // Plotly takes a second to load. Do that once the first page is drawn, and not when a review waits for it.
  setTimeout(() => import("./static/js/PLOTLY"), 500);
})();
