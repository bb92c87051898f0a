// Streamlit adds an entry to the history whenever a page writes to its link, so Back would never leave.
// Here one action of the reader adds at most one, and steps of a replay or edits of a deck add none.
(() => {
  const push = history.pushState.bind(history);
  let hasActed = false;
  for (const action of ["pointerdown", "keydown"]) addEventListener(action, () => (hasActed = true), true);

  const essence = address => {
    const { pathname, searchParams } = new URL(address, location.href);
    for (const passing of ["step", "cards"]) searchParams.delete(passing);
    searchParams.sort();
    return `${pathname}?${searchParams}`;
  };

  history.pushState = (state, title, address) => {
    const isAnotherPage = new URL(address, location.href).pathname !== location.pathname;
    if (isAnotherPage || (hasActed && essence(address) !== essence(location.href))) {
      hasActed = false;
      push(state, title, address);
    } else {
      history.replaceState(state, title, address);
    }
  };
})();
