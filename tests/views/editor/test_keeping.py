"""An editor with a file keeps its work, and loses no one else's."""

import errno
import os
import shutil
from pathlib import Path

import pytest

from btlab import Sequence, Stub, TreeError, edit
from btlab.views.panels import panel_of, picture_of
from btlab.worlds import Duck


@pytest.fixture(params=["tree.py", "tree.xml"])
def file(request, tmp_path):
    return tmp_path / request.param


def shown(file, leaves=Duck):
    editor = edit(Sequence(Stub("start")), leaves, file=file)
    panel_of(editor)
    return editor


def line(editor):
    return panel_of(editor).component.state["keeping"]


def leaves(editor):
    return " ".join(part.title for part in editor.state.draft.top.children)


def kept(file):
    """Return the leaves of each file in the folder."""
    return {path.stem: leaves(shown(path)) for path in file.parent.iterdir()}


def test_only_a_change_makes_the_file(file):
    editor = shown(file)
    editor.select("start")
    editor.undo()
    editor.run()
    picture_of(editor, 1)
    assert kept(file) == {}
    assert line(editor)["text"] == f"Each change will be saved in `{file.name}`."


def test_each_change_is_saved_and_the_next_editor_says_where_it_picked_up(file):
    editor = shown(file)
    editor.add("flee")
    assert kept(file) == {"tree": "start flee"}
    editor.undo()
    assert kept(file) == {"tree": "start"}
    editor.redo()
    assert kept(file) == {"tree": "start flee"}
    assert line(editor)["text"] == f"Saved in `{file.name}`."
    assert line(shown(file))["text"].startswith(f"Picked up from `{file.name}`, and not from the")
    editor.delete(())
    assert shown(file).message.startswith("The tree is empty")


def test_starting_again_keeps_a_copy_and_can_be_undone(file):
    shown(file).add("flee")
    editor = shown(file)
    assert line(editor)["commands"] == ["start_again"]
    editor.start_again()
    assert f"`tree_copy1{file.suffix}`" in line(editor)["text"]
    editor.add("eat")
    editor.start_again()
    assert kept(file) == {"tree": "start", "tree_copy1": "start flee", "tree_copy2": "start eat"}
    editor.undo()
    assert kept(file)["tree"] == "start eat"


@pytest.mark.parametrize(
    ("choice", "winner", "loser"),
    [("save", "start eat paddle", "start flee"), ("load", "start flee", "start eat paddle")],
)
def test_a_second_view_overwrites_nothing_and_either_side_can_be_kept(file, choice, winner, loser):
    old, new = shown(file), shown(file)
    new.add("flee")
    old.add("eat")
    old.add("paddle")
    assert kept(file) == {"tree": "start flee"}
    assert line(old)["trouble"]
    assert line(old)["text"].startswith(f"Not saved in `{file.name}`. It holds other work")
    assert len(old.tree.children) == 3
    getattr(old, choice)()
    assert kept(file) == {"tree": winner, "tree_copy1": loser}
    assert (leaves(old), line(old)["trouble"]) == (winner, False)
    assert "tree_copy1" in line(old)["text"]
    old.add("sleep")
    assert kept(file) == {"tree": f"{winner} sleep", "tree_copy1": loser}


def test_an_edit_of_the_same_size_and_time_is_noticed(file):
    editor = shown(file)
    editor.add("sleep")
    before = file.stat()
    file.write_bytes(file.read_bytes().replace(b"sleep", b"panic"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    editor.add("eat")
    assert kept(file) == {"tree": "start panic"}


def test_a_change_made_during_the_save_is_not_overwritten(file, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: file.write_text("theirs"))
    shown(file).add("eat")
    assert [path.read_text() for path in file.parent.iterdir()] == ["theirs"]


def test_comments_are_copied_before_the_first_save_removes_them(tmp_path):
    text = "# My plan\ntree = Sequence()\n"
    (tmp_path / "tree.py").write_text(text)
    editor = shown(tmp_path / "tree.py")
    assert kept(tmp_path / "tree.py") == {"tree": ""}
    editor.add("eat")
    editor.add("flee")
    assert kept(tmp_path / "tree.py") == {"tree": "eat flee", "tree_copy1": ""}
    assert (tmp_path / "tree_copy1.py").read_text() == text


def test_a_file_with_a_leaf_that_has_gone_is_left_alone_until_the_user_chooses(file):
    shown(file).add("flee")
    before = file.read_bytes()
    editor = shown(file, [Duck.eat])
    with pytest.raises(TreeError, match=r"line \d+: the palette does not offer `Duck.flee`"):
        editor.tree  # noqa: B018
    editor.add("eat")
    editor.start_again()
    editor.load()
    assert (file.read_bytes(), line(editor)["trouble"]) == (before, True)
    editor.save()
    assert kept(file) == {"tree": "start", "tree_copy1": "start flee"}


def test_a_broken_file_is_loaded_once_it_is_mended(file):
    shown(file).add("flee")
    whole = file.read_bytes()
    file.write_bytes(whole[:-9])
    editor = shown(file)
    assert "was not opened" in line(editor)["text"]
    file.write_bytes(whole)
    editor.load()
    assert (len(editor.tree.children), kept(file)) == (2, {"tree": "start flee"})


@pytest.mark.parametrize(
    ("owner", "name", "code"),
    [(os, "fsync", errno.ENOSPC), (Path, "mkdir", errno.EROFS), (Path, "replace", errno.EACCES)],
)
def test_a_failed_save_is_shown_and_harms_neither_tree(file, monkeypatch, owner, name, code):
    def refuse(*_, **__):
        raise OSError(code, os.strerror(code))

    editor = shown(file)
    editor.add("flee")
    with monkeypatch.context() as patch:
        patch.setattr(owner, name, refuse)
        editor.add("eat")
    assert os.strerror(code) in line(editor)["text"]
    assert (line(editor)["trouble"], len(editor.tree.children)) == (True, 3)
    assert kept(file) == {"tree": "start flee"}
    editor.save()
    assert kept(file) == {"tree": "start flee eat"}


def test_with_no_view_a_failed_save_is_a_warning(file):
    editor = edit(file=file)
    file.mkdir()
    with pytest.warns(UserWarning, match="Not saved"):
        editor.add("Sequence")


def test_the_path_is_fixed_when_the_editor_is_made_and_a_deleted_file_comes_back(file, monkeypatch):
    monkeypatch.chdir(file.parent)
    editor = shown(f"work/{file.name}")
    monkeypatch.chdir(file.parent.parent)
    editor.add("flee")
    shutil.rmtree(file.parent / "work")
    editor.add("eat")
    assert kept(file.parent / "work" / file.name) == {"tree": "start flee eat"}


@pytest.mark.skipif(os.name == "nt", reason="Windows has other links and modes.")
def test_a_link_stays_a_link_and_the_file_keeps_its_mode(file):
    file.touch(0o600)
    (link := file.with_stem("link")).symlink_to(file)
    shown(link).add("flee")
    assert (link.is_symlink(), file.stat().st_mode & 0o777) == (True, 0o600)
    assert leaves(shown(file)) == "start flee"


@pytest.mark.parametrize("name", ["tree", "tree.ipynb", "", 3, True])
def test_a_name_with_another_ending_is_refused(name):
    with pytest.raises(TreeError, match=r"ends in \.py or \.xml"):
        edit(file=name)


def test_without_a_file_the_editor_says_how_to_keep_the_work():
    assert "not kept" in line(edit())["text"]
    assert "file=" in line(edit())["text"]
    with pytest.raises(TreeError, match="has no file"):
        edit().save()


def test_the_still_shows_an_empty_or_half_built_tree():
    editor = edit()
    sizes = [picture_of(editor, 1).size]
    editor.add("IfElse")
    sizes.append(picture_of(editor, 1).size)
    assert sizes[0][0] > 200 and 60 < sizes[0][1] < sizes[1][1] - 40
