import subprocess
from pathlib import Path

import pytest

from btlab import TreeError
from btlab.course.site.runtime import downloads


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "user_cache_path", lambda name: tmp_path / "cache")
    return tmp_path / "cache"


def npm_that(monkeypatch, *, status=0, says="", writes=b""):
    def run(command, **_):
        Path(command[-1], "package.tgz").write_bytes(writes)
        return subprocess.CompletedProcess(command, status, "", says)

    monkeypatch.setattr(downloads.shutil, "which", lambda name: name)
    monkeypatch.setattr(downloads.subprocess, "run", run)


def test_without_npm_it_says_what_to_install(cache, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(TreeError, match=r"needs npm.*Install Node\.js"):
        downloads.prepared(print)


def test_a_failed_download_shows_the_cause_and_keeps_nothing(cache, monkeypatch):
    npm_that(monkeypatch, status=1, says="npm error ETIMEDOUT")
    with pytest.raises(TreeError, match=r"(?s)Check the connection.*ETIMEDOUT"):
        downloads.prepared(print)
    assert list(cache.iterdir()) == []


def test_a_download_with_the_wrong_hash_is_refused(cache, monkeypatch):
    npm_that(monkeypatch, writes=b"something else")
    with pytest.raises(TreeError, match="not the one btlab was tested with"):
        downloads.prepared(print)
    assert list(cache.iterdir()) == []


def test_after_an_interruption_it_starts_again_and_then_asks_for_nothing(cache, monkeypatch):
    def interrupt(pinned, folder):
        (folder / "half.whl").touch()
        raise KeyboardInterrupt

    monkeypatch.setattr(downloads, "_from_npm", lambda folder, work: None)
    monkeypatch.setattr(downloads, "_run", lambda *arguments: None)
    monkeypatch.setattr(downloads, "download_wheels", interrupt)
    with pytest.raises(KeyboardInterrupt):
        downloads.prepared(print)
    monkeypatch.setattr(downloads, "download_wheels", lambda _, to: (to / "whole.whl").touch())
    downloads.prepared(print)
    monkeypatch.setattr(downloads, "download_wheels", interrupt)
    assert [file.name for file in downloads.prepared(pytest.fail).iterdir()] == ["whole.whl"]
