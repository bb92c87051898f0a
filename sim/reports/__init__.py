"""Private: results as sentences, tables and files, shared by the terminal and the pages."""
