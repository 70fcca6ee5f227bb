import os

import pytest

from game.errors import BadInput
from game.files.writing import check_writable, write_atomically

posix = pytest.mark.skipif(os.name == "nt", reason="Windows has no named pipes or modes on disk")


def test_checking_an_output_changes_nothing(tmp_path):
    (tmp_path / "old").write_text("kept")
    check_writable(tmp_path / "old")
    check_writable(tmp_path / "new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old": "kept"}


@pytest.mark.parametrize(
    ("name", "cause"),
    [(".", "a folder"), ("no/out", "no folder"), ("file/out", "not a dir"), ("n" * 300, "long")],
)
def test_an_output_that_would_fail_after_the_run_fails_before_it(tmp_path, name, cause):
    (tmp_path / "file").touch()
    if os.name == "nt" and cause in ("not a dir", "long"):
        cause = ""  # Windows has its own words for these.
    with pytest.raises(BadInput, match=f"cannot be written: .*{cause}"):
        check_writable(tmp_path / name)
    with pytest.raises(BadInput, match="cannot be written"):
        write_atomically(tmp_path / name, b"")
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@posix
def test_a_write_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", 0o600)


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    check_writable(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"report")
        assert reader.read() == b"report"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no locale for file names")
def test_a_name_that_the_locale_cannot_spell_is_refused(tmp_path):
    with pytest.raises(BadInput, match="locale lacks a character"):
        check_writable(tmp_path / "\ud800.png")
