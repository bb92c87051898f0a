from sim.cli import output


def test_the_progress_bar_survives_a_count_that_falls_back_when_a_worker_dies(monkeypatch, capsys):
    monkeypatch.setattr(output, "_LOG_SECONDS", -1)
    with output.progress_bar("spring") as show:
        for done in (0, 40, 0):
            show(done, 100)
    assert capsys.readouterr().err.splitlines()[-1] == "spring: 0 of 100 games"


def test_a_long_table_is_aligned_and_keeps_its_text_harmless(capsys):
    rows = [[str(number), "", "[b]a\n\x1b[2Jb"] for number in range(1001)]
    output.print_table([">N", "Empty", "Text"], rows)
    lines = capsys.readouterr().out.splitlines()
    assert (len(lines), lines[0], lines[1][:10]) == (1002, "   N  Text", "   0  [b]a")
    assert "\x1b" not in lines[1]
