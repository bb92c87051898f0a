// Makes Streamlit's text area fit for code: line numbers, Tab and Shift+Tab, and Enter that keeps the indent.
if (!window.aleaEditor) {
  window.aleaEditor = true;
  const EDITOR = ".st-key-alea-editor textarea";
  let wantsOut = false; // after Escape, Tab leaves the editor, as it does any other field

  // editor.css draws them.
  const numberLines = () => {
    const area = document.querySelector(EDITOR);
    if (!area) return;
    const numbers = area.value.split("\n").map((_, at) => at + 1).join("\n");
    const frame = area.parentElement;
    if (frame.dataset.lines !== numbers) frame.dataset.lines = numbers;
    frame.style.setProperty("--scrolled", `${area.scrollTop}px`);
  };
  new MutationObserver(numberLines).observe(document.body, { childList: true, characterData: true, subtree: true });
  for (const kind of ["input", "scroll"]) document.addEventListener(kind, numberLines, true);
  numberLines();

  // The text is sent when the editor loses the focus. A link would close the page before it has arrived.
  const isKept = () => {
    const area = document.querySelector(EDITOR), kept = document.querySelector("[data-kept]");
    return !area || !kept || decodeURIComponent(kept.dataset.kept).replace(/\r\n?/g, "\n") === area.value;
  };
  document.addEventListener("click", async event => {
    const link = event.target.closest("[data-testid=stMain] a[href]:not([download], [target=_blank])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || isKept()) return;
    event.preventDefault();
    document.querySelector(EDITOR).blur();
    for (let tries = 0; tries < 300 && !isKept(); tries++) await new Promise(done => setTimeout(done, 50));
    location.assign(link.href);
  }, true);

  // Unlike setting the value, this can be undone, and Streamlit hears of it.
  const type = text => document.execCommand("insertText", false, text);

  document.addEventListener("keydown", event => {
    const area = event.target;
    if (!area.matches(EDITOR) || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (event.key === "Shift") return;
    const isLeaving = wantsOut;
    wantsOut = event.key === "Escape";
    if (isLeaving && event.key === "Tab") return;
    const { value, selectionStart: start, selectionEnd: end } = area;
    const first = value.slice(0, start).lastIndexOf("\n") + 1;
    if (event.key === "Enter") {
      type("\n" + value.slice(first, start).match(/^ */)[0]);
    } else if (event.key !== "Tab") {
      return;
    } else if (start === end && !event.shiftKey) {
      type(" ".repeat(4 - ((start - first) % 4)));
    } else {
      const last = (value + "\n").indexOf("\n", Math.max(start, end - 1));
      const lines = value.slice(first, last);
      const moved = event.shiftKey ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^(?=.)/gm, "    ");
      if (moved !== lines) {
        area.setSelectionRange(first, last);
        type(moved);
        const cursor = Math.max(first, start + moved.length - lines.length);
        if (start === end) area.setSelectionRange(cursor, cursor);
        else area.setSelectionRange(first, first + moved.length);
      }
    }
    event.preventDefault();
  });
}
