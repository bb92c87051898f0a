from sim.estimate import Estimate
from sim.phrases import percent
from sim.reports.tables import Link, Number, Table

SHARE = percent(Estimate(0.5, 0.49, 0.51))


def test_cells_are_written_for_people_and_leave_their_unit_to_the_heading():
    table = Table(list("abcd"), [[Link(12345, "./x"), 12345, Number(1234.56, 1, is_signed=True), SHARE]])
    assert table.as_text()[1] == [["12345", "12,345", "+1,234.6", "50.0 ± 1.0"]]


def test_html_keeps_users_text_as_text_and_drops_empty_columns():
    table = Table(["<i>", ">Wins %", "Note"], [["<b>\x1b", SHARE, ""], [Link("<u>", './"x'), 0, ""]])
    assert table.to_html() == (
        '<table><thead><tr><th class="text">&lt;i&gt;</th><th class="number">Wins %</th></tr></thead><tbody>'
        '<tr><td class="text">&lt;b&gt;\\x1b</td>'
        '<td class="number">50.0<span class="alea-margin"> ± 1.0</span></td></tr>'
        '<tr><td class="text"><a href="./&quot;x" target="_self">&lt;u&gt;</a></td>'
        '<td class="number">0</td></tr></tbody></table>'
    )
