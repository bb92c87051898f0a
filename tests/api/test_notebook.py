"""The example notebook, in a real Jupyter kernel."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

pytestmark = pytest.mark.slow
NOTEBOOK = Path(__file__).parents[2] / "examples" / "first_bot.ipynb"


class Client(NotebookClient):
    """Keeps what was shown only for a while."""

    updates = ()

    def process_message(self, msg, cell, cell_index):
        if msg["msg_type"] == "update_display_data":
            self.updates += (msg["content"]["data"]["text/html"],)
        return super().process_message(msg, cell, cell_index)


def test_the_example_defines_checks_duels_and_plots_a_bot(tmp_path):
    notebook = nbformat.read(NOTEBOOK, 4)
    client = Client(notebook, timeout=None, resources={"metadata": {"path": tmp_path}})
    client.execute()
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [out.text for cell in cells for out in cell.outputs if out.get("name") == "stderr"] == []
    _, check, duel, changed, _, run, ranking, pairs, replay, sweep = (
        cell.outputs[-1].get("data") if cell.outputs else None for cell in cells
    )
    for shown in (check, duel, changed, run, sweep):
        assert "<table>" in shown["text/html"]
    assert check["text/plain"].startswith("wary passed")
    assert duel["text/plain"] != changed["text/plain"], "The seed is the same, and the constant is not."
    for figure in (ranking, pairs):
        assert "wary" in str(figure["application/vnd.plotly.v1+json"])
    assert replay["text/plain"].startswith(
        f"Game 0 of {next(tmp_path.glob('results/runs/*[0-9][0-9]')).name}"
    )
    bars = [update.rpartition("> ")[2].partition(":")[0] for update in client.updates if update]
    assert list(dict.fromkeys(bars)) == ["check", "duel", "run", "sweep"]
