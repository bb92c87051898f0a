import pytest


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `alea` in this process, in an empty folder, and gives its status, output and errors."""
    from sim import cli

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli.signal, "signal", lambda *_: None)

    def call(*words):
        monkeypatch.setattr("sys.argv", ["alea", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return ended.value.code, *capsys.readouterr()

    return call
