"""Private: uploads, from the receipt to the registered bot."""
