// Streamlit's shortcuts stop while a field has focus, and a key pressed during a rerun can cut off the
// save before it. So the meeting's keys are caught first, and carried out one at a time.
(() => {
  if (window.difReviewKeys) return;
  window.difReviewKeys = true;

  const MOVES = {
    PageDown: "go-next", ArrowRight: "go-next", ArrowDown: "go-next",
    PageUp: "go-previous", ArrowLeft: "go-previous", ArrowUp: "go-previous",
  };
  const ANSWERS = {
    k: "decide-keep", v: "decide-revise", x: "decide-remove", d: "decide-defer",
    1: "expect-1", 2: "expect-2", 3: "expect-3",
  };
  const pause = () => new Promise((resolve) => setTimeout(resolve, 4));
  const running = () => document.querySelector("[data-testid=stApp]").dataset.testScriptState !== "notRunning";
  const presses = () => document.querySelector(".presses")?.textContent;
  let queue = Promise.resolve();

  async function until(done) {
    const start = performance.now();
    do await pause();
    while (!done() && performance.now() - start < 10000);
  }

  function press(name) {
    document.activeElement?.blur();
    queue = queue.then(async () => {
      await until(() => !running());
      const button = document.querySelector(`[class*="st-key-${name}"] button:enabled`);
      if (!button) return;
      const before = presses();
      button.click();
      await until(() => presses() !== before);
    });
  }

  // In text, an arrow moves the caret until it has nowhere further to go.
  function editsText(event) {
    const field = event.target;
    if (field.getAttribute("aria-expanded") === "true" && field.role === "combobox") return true;
    if (field.role === "combobox" || field.selectionStart == null) return false;
    const end = MOVES[event.key] === "go-next" ? field.value.length : 0;
    return event.repeat || event.shiftKey || field.selectionStart !== end || field.selectionEnd !== end;
  }

  window.addEventListener("keydown", (event) => {
    if (!document.querySelector(".st-key-stage") || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const field = event.target;
    const typing = field.matches("input, textarea");
    let name = MOVES[event.key];
    if (name && event.key.startsWith("Arrow") && editsText(event)) return;
    if (typing && (event.key === "Escape" || (event.key === "Enter" && field.matches("input")))) {
      if (field.role === "combobox") setTimeout(() => field.blur()); // once the list has taken the key
      else field.blur();
      return;
    }
    name ??= typing ? null : ANSWERS[event.key.toLowerCase()];
    if (!name) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!event.repeat) press(name);
  }, true);

  // After a choice from a list, the letters decide again instead of searching the list.
  window.addEventListener("click", (event) => {
    if (document.querySelector(".st-key-stage") && event.target.closest("[role=option]")) {
      setTimeout(() => document.activeElement?.blur(), 50);
    }
  }, true);

  // A long item shrinks until it fits.
  let fitted = "";
  function fit() {
    const frame = document.querySelector(".st-key-item-content");
    const content = frame?.querySelector(".content");
    const now = content && `${frame.clientWidth} ${frame.clientHeight} ${content.scrollHeight} ${content.style.fontSize}`;
    if (!content || now === fitted) return;
    for (let size = 1.3; size > 0.68; size -= 0.05) {
      content.style.fontSize = `${size}rem`;
      if (frame.scrollHeight <= frame.clientHeight) break;
    }
    fitted = `${frame.clientWidth} ${frame.clientHeight} ${content.scrollHeight} ${content.style.fontSize}`;
  }
  new MutationObserver(() => requestAnimationFrame(fit)).observe(document.body, { childList: true, subtree: true });
  window.addEventListener("resize", fit);
  document.addEventListener("load", fit, true);
})();
