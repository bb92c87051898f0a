"""One file a page. Each has `show(results)`: the answer in a sentence, a chart, then a table."""
