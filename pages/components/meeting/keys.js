// The meeting's keys. One letter chooses a command and Enter carries it out; anything longer is the reason.
// Keys and clicks are carried out one at a time, in order, so none depends on how fast it came.
(() => {
  if (window.difReviewKeys) return;
  window.difReviewKeys = true;

  const MOVES = {
    PageDown: "go-next", ArrowRight: "go-next", ArrowDown: "go-next",
    PageUp: "go-previous", ArrowLeft: "go-previous", ArrowUp: "go-previous",
  };
  const COMMANDS = {
    k: "decide-keep", v: "decide-revise", x: "decide-remove", d: "decide-defer", u: "undo",
    c: "cause", t: "votes", w: "revision", h: "history", r: "reviewers", i: "item-content", f: "picture",
    1: "expect-1", 2: "expect-2", 3: "expect-3",
  };
  const EDITS = ["Enter", "Escape", "Backspace", "Tab"];
  const PATIENCE = 10000; // ms, after which the server counts as gone

  const find = (key, inside) => document.querySelector(`[class*="st-key-${key}"] ${inside}`);
  const running = () => document.querySelector("[data-testid=stApp]").dataset.testScriptState !== "notRunning";
  const marker = () => document.querySelector(".presses");
  const words = () => JSON.parse(marker()?.dataset.hints ?? "{}");
  const withKey = (hint, key) => hint.replace("{key}", key.toUpperCase());
  const popover = () => document.querySelector("[data-testid=stPopoverBody]");
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const hint = document.body.appendChild(Object.assign(document.createElement("p"), { className: "key-hint", role: "status" }));
  const steps = [];
  let chosen = "";
  let moving = false;

  async function enqueue(step) {
    if (steps.push(step) > 1) return;
    for (; steps.length; steps.shift()) {
      try {
        await steps[0]();
      } catch {
        steps.length = 1; // what followed was meant for another screen
        choose("", words().lost);
      }
      moving = false;
    }
  }

  async function until(done) {
    for (const start = performance.now(); !done(); await pause(2)) {
      if (performance.now() - start > PATIENCE) throw new Error("no answer");
    }
  }

  function choose(key, said = "") {
    chosen = key;
    const command = document.querySelector(`.key-list [data-key="${key.toLowerCase()}"]`);
    hint.textContent = key ? withKey(words().chosen, key).replace("{does}", () => command?.dataset.does ?? words().unknown) : said;
  }

  async function leaveField() {
    document.activeElement.blur();
    if (!popover()) return;
    await pause(50); // a field that is closed at once never sends its value
    document.querySelector("[data-testid=stPopoverButton][aria-expanded=true]")?.click();
    await until(() => !popover());
    document.activeElement.blur();
  }

  function enter(field, { selected }) {
    field?.focus();
    if (selected) field?.select();
    else field?.setSelectionRange(field.value.length, field.value.length);
  }

  function enlarge(part) {
    document.body.dataset.enlarged = part;
  }

  async function press(name) {
    moving = name.startsWith("go-");
    enlarge("");
    await leaveField();
    await until(() => !running());
    const [button, before] = [find(name, "button:enabled"), marker()?.textContent];
    if (!button) return choose("", moving ? words().end : words().idle);
    button.click();
    await until(() => marker() && marker().textContent !== before);
    if (marker().dataset.asking) enter(find("reason", "input"), { selected: true });
  }

  async function carryOut(name) {
    choose("");
    if (/^(decide|expect|undo)/.test(name)) return press(name);
    if (/^(item-content|picture)/.test(name)) return enlarge(document.body.dataset.enlarged === name ? "" : name);
    enlarge("");
    await leaveField();
    if (name === "cause") {
      enter(find(name, "input"), { selected: true });
      return imitate("ArrowDown"); // opens the list
    }
    const button = find(name, "button:enabled");
    if (!button) return choose("", words().idle);
    button.click();
    await until(() => popover()?.querySelector("input, table"));
    await pause(50); // the popover takes the focus first
    enter(popover()?.querySelector("textarea, input"), { selected: true });
  }

  // Does to the field what the browser would have done, had the key not been held back.
  async function imitate(key) {
    const field = document.activeElement;
    if (key.length === 1) document.execCommand("insertText", false, key);
    else if (key === "Backspace") document.execCommand("delete");
    else if (key === "Tab") {
      const fields = [...(popover()?.querySelectorAll("input, textarea") ?? [])];
      enter(fields[fields.indexOf(field) + 1], { selected: true });
    } else field.dispatchEvent(new KeyboardEvent("keydown", { key, code: key, bubbles: true, cancelable: true }));
    if (field.role === "combobox") await pause(30); // its list has to follow
  }

  function type(text) {
    enlarge("");
    const reason = find("reason", "input");
    enter(reason, { selected: false });
    document.execCommand("insertText", false, (/\S$/.test(reason.value) ? " " : "") + chosen + text);
    choose("");
  }

  // A reason of one letter was meant as a command.
  async function asCommand(reason) {
    const name = COMMANDS[reason.value.toLowerCase()];
    reason.select();
    document.execCommand("delete");
    if (marker().dataset.asking) await press("never-mind");
    return carryOut(name);
  }

  function move(key) {
    choose("", chosen ? withKey(words().unfinished, chosen) : "");
    return press(MOVES[key]);
  }

  // What a key does in the present state, or nothing if it is the browser's.
  function meaning(key) {
    const field = document.activeElement;
    const inField = field.matches("input, textarea");
    const listing = field.role === "combobox" && field.ariaExpanded === "true";
    const asking = marker()?.dataset.asking;
    if (MOVES[key]) return key.startsWith("Arrow") && inField && (field.value || listing || popover()) ? null : () => move(key);
    if (key === "Escape") {
      return () => {
        choose("");
        enlarge("");
        return asking && !popover() && !listing ? press("never-mind") : leaveField();
      };
    }
    if (key === "Enter" && field.role === "combobox") return () => imitate(key).then(leaveField);
    if (key === "Enter" && chosen) return () => carryOut(COMMANDS[chosen.toLowerCase()]);
    if (key === "Enter" && field === find("reason", "input") && /^[a-z]$/i.test(field.value)) {
      if (COMMANDS[field.value.toLowerCase()]) return () => asCommand(field);
    }
    if (key === "Enter" && asking && !popover() && !field.matches("button")) return () => press(asking);
    if (key === "Enter") return inField ? leaveField : null;
    if (inField) return null;
    if (key === "Backspace" || key === "Tab") return chosen ? () => choose("") : null;
    if (key === " " && !chosen) return null;
    const command = COMMANDS[key.toLowerCase()];
    const chooses = command && !chosen && (!/^(expect|reviewers)/.test(command) || find(command, "button"));
    return chooses ? () => choose(key) : () => type(key);
  }

  function stop(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  window.addEventListener("keydown", (event) => {
    const { key } = event;
    const shortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (!event.isTrusted || shortcut || !(steps.length || find("stage", "*"))) return;
    if (key === "Enter" && event.shiftKey) return; // a new line in the wording
    const outside = !document.activeElement.matches("input, textarea");
    if (event.isComposing || key === "Dead" || key === "Process") return outside && !steps.length && type("");
    if (key.length > 1 && !MOVES[key] && !EDITS.includes(key)) return;
    const step = steps.length ? () => (meaning(key) ?? (() => imitate(key)))() : meaning(key);
    if (!step) return;
    stop(event);
    if (!event.repeat) enqueue(step);
  }, true);

  window.addEventListener("click", (event) => {
    if (!event.isTrusted) return;
    choose("");
    const keyed = event.target.closest("button")?.closest("[class*=st-key-]")?.className ?? "";
    const name = keyed.match(/st-key-(go-\w+|decide-\w+|expect-\d|undo)/)?.[1];
    if (keyed.includes("st-key-present")) {
      enqueue(() => until(() => marker() || find("refusal", "*"))); // holds the keys for the first item
    } else if (name) {
      stop(event);
      if (moving && !name.startsWith("go-")) choose("", words().early);
      else enqueue(() => press(name));
    } else if (event.target.closest("[role=option]") && find("stage", "*")) {
      setTimeout(() => document.activeElement.blur(), 50); // letters then choose, and don't search the list
    } else enlarge("");
  }, true);
})();
