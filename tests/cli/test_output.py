from sim.cli import output


def test_the_progress_bar_survives_a_count_that_falls_back_when_a_worker_dies(monkeypatch, capsys):
    monkeypatch.setattr(output, "_LOG_SECONDS", -1)
    with output.progress_bar("spring") as show:
        for done in (0, 40, 0):
            show(done, 100)
    assert capsys.readouterr().err.splitlines()[-1] == "spring: 0 of 100 games"
