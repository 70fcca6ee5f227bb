import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test works in an empty folder, as a user does in the game's."""
    (tmp_path / "my game").mkdir()
    monkeypatch.chdir(tmp_path / "my game")
    return tmp_path / "my game"
