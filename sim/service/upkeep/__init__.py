"""Private: backing a store up, and finding and mending what is wrong with it or with the machine."""
