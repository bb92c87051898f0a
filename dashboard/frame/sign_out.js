// The server ends the session. This makes the browser's other tabs drop what they were shown.
if (!window.aleaTabs) {
  const leave = () => location.assign("./");
  window.aleaTabs = Object.assign(new BroadcastChannel("alea"), { onmessage: leave });
  document.addEventListener("submit", async event => {
    if (!event.target.matches(".alea-sign-out")) return;
    event.preventDefault();
    await fetch(event.target.action, { method: "POST", body: "out=1", redirect: "manual" });
    window.aleaTabs.postMessage("signed out");
    leave();
  });
}
