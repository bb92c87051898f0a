import os
import pickle
import stat
import zipfile

import pytest

from sim.errors import AleaError
from sim.players.bundle import MAX_BYTES, MAX_FILES, Bundle, entries, is_folder_of_entries, read_bundle

FILES = {"bot.py": b"import utils\n", "utils.py": b"X = 1\n", "data/重み.bin": b"\0\1"}
CLUTTER = {".git/config": b"x", "__pycache__/bot.pyc": b"x", "data/.DS_Store": b"x"}


def folder(path, files):
    for name, data in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data)
    return path


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def refusal(path):
    with pytest.raises(AleaError) as caught:
        read_bundle(path)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def test_packing_and_clutter_do_not_change_a_bundle(tmp_path):
    in_top_folder = {f"my bot/{name}": data for name, data in FILES.items()}
    packings = [
        folder(tmp_path / "a folder", FILES | CLUTTER),
        zipped(tmp_path / "flat.zip", FILES | CLUTTER, zipfile.ZIP_STORED),
        zipped(tmp_path / "MAC.ZIP", in_top_folder | {"__MACOSX/my bot/._bot.py": b"x", "my bot/": b""}),
        zipped(tmp_path / "windows.zip", {name.replace("/", "\\"): data for name, data in FILES.items()}),
    ]
    assert [read_bundle(path) for path in packings] == [Bundle(FILES, "bot.py")] * 4


def test_a_single_file_has_one_hash_under_any_name(tmp_path):
    folder(tmp_path, {"a.py": b"X = 1", "b c.py": b"X = 1", "d/bot.py": b"X = 1", "e.py": b"X = 2"})
    hashes = [read_bundle(tmp_path / name).content_hash for name in ("a.py", "b c.py", "d", "e.py")]
    assert hashes[0] == hashes[1] == hashes[2] != hashes[3]


def test_the_hash_covers_data_files_and_their_names():
    variants = [{}, {"a": b""}, {"b": b""}, {"a": b"1"}, {"a": b"1", "b": b""}, {"a": b"", "b": b"1"}]
    assert len({Bundle({"bot.py": b"", **files}, "bot.py").content_hash for files in variants}) == 6


@pytest.mark.parametrize("bundle", [Bundle(FILES, "bot.py"), Bundle({"careful.py": b"X = 1"}, "careful.py")])
def test_a_bundle_survives_writing_and_pickling(tmp_path, bundle):
    assert read_bundle(bundle.write(tmp_path / "copy")) == bundle == pickle.loads(pickle.dumps(bundle))


@pytest.mark.parametrize(
    ("files", "name", "cause"),
    [
        ({}, "gone.py", "no such file"),
        ({"bot.txt": b"x"}, "bot.txt", "not Python"),
        ({"bot.py": b"\x7fELF\0\0"}, "bot.py", "not Python"),
        ({"bot.py": "X = 1".encode("utf-16")}, "bot.py", "UTF-8"),
        ({"bot.zip": b"not a zip"}, "bot.zip", "damaged"),
        ({"mine/main.py": b""}, "mine", "no bot.py"),
    ],
)
def test_what_is_not_a_bot_is_refused_by_name(tmp_path, files, name, cause):
    message = refusal(folder(tmp_path, files) / name)
    assert name in message
    assert cause in message


@pytest.mark.parametrize("name", ["../evil.py", "a/../../evil.py", "/evil.py", "C:/evil.py", "..\\evil.py"])
def test_a_zip_path_may_not_leave_the_folder(tmp_path, name):
    assert "leaves" in refusal(zipped(tmp_path / "bot.zip", {"bot.py": b"", name: b""}))


@pytest.mark.parametrize("names", [("a.py", "A.py"), ("data", "data/x"), ("a\x1b[2J",), ("x" * 300,)])
def test_names_that_a_disk_could_not_hold_are_refused(tmp_path, names):
    message = refusal(zipped(tmp_path / "bot.zip", dict.fromkeys(("bot.py", *names), b"")))
    assert "Rename" in message
    assert "\x1b" not in message


def test_a_link_in_a_zip_is_refused(tmp_path):
    link = zipfile.ZipInfo("data")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert "link" in refusal(zipped(tmp_path / "bot.zip", {"bot.py": b"", link: b"../secret"}))


def test_a_link_in_a_folder_may_lead_only_to_a_file_in_it(tmp_path):
    mine = folder(tmp_path, {"mine/bot.py": b"X = 1", "secret": b"x"}) / "mine"
    (mine / "copy.py").symlink_to("bot.py")
    assert read_bundle(mine).files["copy.py"] == b"X = 1"
    (mine / "data").symlink_to(tmp_path / "secret")
    assert "link data" in refusal(mine)


def test_a_pipe_in_a_folder_is_refused_unread(tmp_path):
    os.mkfifo(folder(tmp_path, FILES) / "pipe")
    assert "not an ordinary file" in refusal(tmp_path)


def test_the_size_limit_is_on_the_unpacked_bytes(tmp_path):
    assert read_bundle(zipped(tmp_path / "fits.zip", {"bot.py": b"", "data": bytes(MAX_BYTES)}))
    assert "50 MB" in refusal(zipped(tmp_path / "over.zip", {"bot.py": b"#", "data": bytes(MAX_BYTES)}))


def test_too_many_files_are_refused(tmp_path):
    files = {"bot.py": b""} | {f"{number}.txt": b"" for number in range(MAX_FILES)}
    assert "files" in refusal(zipped(tmp_path / "bot.zip", files))


def test_an_encrypted_zip_is_refused(tmp_path):
    data = bytearray(zipped(tmp_path / "bot.zip", {"bot.py": b"X = 1"}).read_bytes())
    data[data.index(b"PK\x01\x02") + 8] |= 1
    (tmp_path / "bot.zip").write_bytes(data)
    assert "encrypted" in refusal(tmp_path / "bot.zip")


def test_a_zip_damaged_at_any_byte_is_read_or_refused(tmp_path):
    whole = zipped(tmp_path / "bot.zip", FILES).read_bytes()
    refused = 0
    for at in range(len(whole)):
        (tmp_path / "bot.zip").write_bytes(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
        try:
            assert read_bundle(tmp_path / "bot.zip").files["bot.py"] == FILES["bot.py"]
        except AleaError:
            refused += 1
    assert refused > len(whole) // 4


def test_a_folder_of_entries_lists_all_that_may_be_a_bot(tmp_path):
    names = ["b.py", "a/bot.py", "c.zip", "d/main.py", "notes.md", "__init__.py", ".hidden.py", "logos/x.png"]
    folder(tmp_path, dict.fromkeys(names, b""))
    assert [is_folder_of_entries(tmp_path / name) for name in (".", "a", "b.py")] == [True, False, False]
    assert [path.name for path in entries(tmp_path)] == ["a", "b.py", "c.zip", "d"]
