// A cell that is still being typed in reaches the server only after the click that leaves it. So a click on
// Save is held back until the page has been drawn with that edit.
if (!window.aleaSaves) {
  window.aleaSaves = true;
  const SETTLE_MS = 500, LONGEST_EDIT_MS = 2000, LONGEST_WAIT_MS = 60000;
  const holder = target => target.closest?.("[class*='st-key-alea-save-'] button")?.closest("[class*='st-key-alea-save-']");
  const drawn = () => document.querySelector("[data-deck]")?.dataset.deck;
  const isIdle = () => document.querySelector("[data-testid=stApp][data-test-script-state=notRunning]");
  let isWaiting = false;

  async function save(box) {
    const name = [...box.classList].find(each => each.startsWith("st-key-alea-save-"));
    const wasTyping = document.querySelector(".gdg-input"), before = drawn(), began = performance.now();
    isWaiting = true;
    for (let waited = 0; waited < LONGEST_WAIT_MS; waited = performance.now() - began) {
      const isDue = waited > (wasTyping && drawn() === before ? LONGEST_EDIT_MS : SETTLE_MS);
      if (isDue && isIdle()) break;
      await new Promise(done => setTimeout(done, 50));
    }
    isWaiting = false;
    document.querySelector(`.${name} button`)?.click();
  }

  // The page may shift under the pointer once the edit is drawn, so a press counts without its release.
  addEventListener("pointerdown", event => {
    const box = holder(event.target);
    if (box && !isWaiting && event.button === 0 && event.pointerType === "mouse") save(box);
  }, true);
  addEventListener("click", event => {
    const box = holder(event.target);
    if (!box || !event.isTrusted) return;
    event.stopPropagation();
    if (!isWaiting && event.pointerType !== "mouse") save(box);
  }, true);
}
