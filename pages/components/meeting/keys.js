// Streamlit's shortcuts stop while a field has focus, and a key pressed during a rerun can cut off the
// save before it. So the meeting's keys and clicks are caught first, and carried out one at a time.
(() => {
  if (window.difReviewKeys) return;
  window.difReviewKeys = true;

  const MOVES = {
    PageDown: "go-next", ArrowRight: "go-next", ArrowDown: "go-next",
    PageUp: "go-previous", ArrowLeft: "go-previous", ArrowUp: "go-previous",
  };
  const DECISIONS = { k: "decide-keep", v: "decide-revise", x: "decide-remove", d: "decide-defer" };
  const LONE_LETTER = 300; // ms: a letter decides only if no other follows it, as in a word
  const STILL_TYPING = 1500;

  const find = (key, inside) => document.querySelector(`[class*="st-key-${key}"] ${inside}`);
  const running = () => document.querySelector("[data-testid=stApp]").dataset.testScriptState !== "notRunning";
  const presses = () => document.querySelector(".presses")?.textContent;
  const since = (time) => performance.now() - time;
  const waiting = { moves: 0, letters: 0 };
  let queue = Promise.resolve();
  let held = null;
  let typedAt = -Infinity;
  let caretAt = -Infinity;

  async function until(done) {
    const start = performance.now();
    do await new Promise((resolve) => setTimeout(resolve, 2));
    while (!done() && since(start) < 10000);
  }

  function press(name) {
    const moves = name.startsWith("go-");
    waiting.moves += moves;
    document.activeElement?.blur();
    queue = queue.then(async () => {
      document.activeElement?.blur();
      await until(() => !running());
      const before = presses();
      const button = find(name, "button:enabled");
      button?.click();
      await until(() => !button || presses() !== before);
      waiting.moves -= moves;
    });
  }

  // Words typed outside any field go into the reason.
  function type(text) {
    typedAt = performance.now();
    waiting.letters += 1;
    queue = queue.then(() => {
      const reason = find("reason", "input");
      if (reason && document.activeElement !== reason) {
        reason.focus();
        reason.setSelectionRange(reason.value.length, reason.value.length);
      }
      document.execCommand("insertText", false, text);
      waiting.letters -= 1;
    });
  }

  function release(asText) {
    if (!held) return;
    clearTimeout(held.timer);
    if (asText) type(held.key);
    else press(DECISIONS[held.key.toLowerCase()]);
    held = null;
  }

  // In a field, an arrow is for the caret unless it has nowhere to go and was not just being moved.
  function movesCaret(event) {
    const field = event.target;
    if (field.role === "combobox") return field.getAttribute("aria-expanded") === "true";
    if (field.type === "number") return /Left|Right/.test(event.key) && since(Math.max(typedAt, caretAt)) < STILL_TYPING;
    const end = MOVES[event.key] === "go-next" ? field.value.length : 0;
    return event.shiftKey || since(caretAt) < STILL_TYPING || field.selectionStart !== end || field.selectionEnd !== end;
  }

  // Returns true for a key that it has dealt with.
  function take(event) {
    const { key, target: field } = event;
    const inField = field.matches("input, textarea");
    if (MOVES[key]) {
      if (inField && key.startsWith("Arrow") && movesCaret(event)) {
        caretAt = performance.now();
        return false;
      }
      release(false);
      if (!event.repeat) press(MOVES[key]);
      return true;
    }
    if (key === "Escape" || (key === "Enter" && field.matches("input"))) {
      typedAt = -Infinity;
      if (field.role === "combobox") setTimeout(() => field.blur()); // once the list has taken the key
      else if (inField) field.blur();
      return false;
    }
    if (key.length > 1) return false;
    if (inField && !waiting.letters) {
      typedAt = performance.now();
      return false;
    }
    const inWord = held || waiting.letters || since(typedAt) < STILL_TYPING;
    if (event.repeat) return true;
    if (!inWord && key === " ") return false;
    if (!inWord && /\d/.test(key)) press(`expect-${key}`);
    else if (!inWord && DECISIONS[key.toLowerCase()]) held = { key, timer: setTimeout(release, LONE_LETTER) };
    else {
      release(true);
      type(key);
    }
    return true;
  }

  function stop(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  window.addEventListener("keydown", (event) => {
    const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing);
    if (plain && find("stage", "*") && take(event)) stop(event);
  }, true);

  window.addEventListener("click", (event) => {
    if (!event.isTrusted || !find("stage", "*")) return;
    release(false);
    typedAt = -Infinity;
    const keyed = event.target.closest("button")?.closest("[class*=st-key-]");
    const name = keyed?.className.match(/st-key-(go-\w+|decide-\w+|expect-\d|undo)/)?.[1];
    if (name) {
      stop(event);
      // While the next item is on its way, a click was aimed at neither it nor the last.
      if (name.startsWith("go-") || !waiting.moves) press(name);
    } else if (event.target.closest("[role=option]")) {
      setTimeout(() => document.activeElement?.blur(), 50); // letters then decide, and don't search the list
    }
  }, true);
})();
