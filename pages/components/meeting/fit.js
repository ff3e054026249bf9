// A long item's text shrinks until it fits. Past the smallest size, its passage scrolls.
(() => {
  if (window.difReviewFit) return;
  window.difReviewFit = true;

  const cramped = (part) => part.matches("img")
    ? part.clientHeight < Math.min(part.naturalHeight * Math.min(1, 0.85 * part.parentNode.clientWidth / part.naturalWidth), innerHeight / 5)
    : part.scrollHeight > part.clientHeight + 1;

  const watcher = new ResizeObserver(() => requestAnimationFrame(() => fit(true)));

  function fit(again) {
    const content = document.querySelector(".st-key-item-content :is(.bundle, .content)");
    if (!content || (content.style.fontSize && !again)) return;
    watcher.observe(content);
    const parts = [content, ...content.querySelectorAll(".version, .passage, img")];
    for (let size = document.body.dataset.enlarged ? 40 : 24; size >= 16; size -= size > 24 ? 2 : 1) {
      content.style.fontSize = `${size / 16}rem`;
      if (!parts.some(cramped)) break;
    }
  }

  new MutationObserver(() => requestAnimationFrame(() => fit(false))).observe(document.body, { childList: true, subtree: true });
  document.addEventListener("load", () => fit(true), true);
  document.addEventListener("click", (event) => {
    if (event.target.matches(".st-key-item-content img")) event.target.classList.toggle("enlarged");
  });
})();
