"""Private: the service. A function that takes a `Viewer` checks that viewer's rights itself."""
