"""Private: a folder for each question that Alea can answer by playing games."""
