// Streamlit adds an entry to the history whenever a page writes to its link, so Back would never leave.
// Here one action of the reader adds at most one, and steps of a replay or edits of a deck add none.
(() => {
  const push = history.pushState.bind(history);
  let action = null; // the reader's last one: where it was taken, and whether it has its entry yet
  for (const kind of ["pointerdown", "keydown"]) {
    addEventListener(kind, () => (action = { address: location.href, hasEntry: false }), true);
  }
  addEventListener("popstate", () => (action = null), true);

  const essence = address => {
    const { pathname, searchParams } = new URL(address, location.href);
    for (const passing of ["step", "cards"]) searchParams.delete(passing);
    searchParams.sort();
    return `${pathname}?${searchParams}`;
  };

  // Streamlit changes the path only once it has drawn, but writes choices at once. So in a busy browser,
  // the new page's choices have already been written to the old page's link.
  const openPage = (...entry) => {
    if (action?.hasEntry) {
      history.replaceState(...entry);
    } else {
      if (action) history.replaceState(history.state, "", action.address);
      push(...entry);
    }
    action = null;
  };

  history.pushState = (state, title, address) => {
    if (new URL(address, location.href).pathname !== location.pathname) {
      openPage(state, title, address);
    } else if (action && !action.hasEntry && essence(address) !== essence(location.href)) {
      action.hasEntry = true;
      push(state, title, address);
    } else {
      history.replaceState(state, title, address);
    }
  };
})();
