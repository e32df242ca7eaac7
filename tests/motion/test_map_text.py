"""Maps as people type and save them."""

import pytest

from btlab import Tile, TileWorld, TreeError

ROOM = ("####", "#  #", "####")
TILES = {"G": Tile(), ".": Tile(), "é": Tile(), "⬜️": Tile()}


def rows_of(source):
    return TileWorld(source, TILES).tiles.layout.rows


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("####\n#  #\n####", ROOM),
        ("\n####\n#  #\n####\n", ROOM),
        ("\n    ####\n    #  #\n    ####\n", ROOM),
        ("\n        ####\n        #  #\n        ####\n    ", ROOM),
        ("\n    ####\n    #  #\n    ####\n    ", ROOM),
        ("\n  ####\n  #  #\n  ####", ROOM),
        ("    ####\n    #  #\n    ####\n    ", ROOM),
        (" \n\n\t####\n\t#  #\n\t####\n\n\t", ROOM),
        ("\n    ####  \n    #  #\n    ####\t\n", ROOM),
        ("####  \n#  #  \n####\n", ROOM),
        ("\n    #### \n    #  # \n    #### \n", ROOM),
        ("\ufeff####\r\n#  #\r\n####\r\n", ROOM),
        (list(ROOM), ROOM),
        ([row + "\n" for row in ROOM], ROOM),
        ("\n      #\n    G #\n", ("  #", "G #")),
        ("\n     # \n    G  \n    ", (" # ", "G  ")),
        ("  # \n  #G", ("  # ", "  #G")),
        (["  #", "  #"], ("  #", "  #")),
        ("# \n# ", ("# ", "# ")),
        ("\n   \n#G#\n   \n#G#\n   \n", ("   ", "#G#", "   ", "#G#", "   ")),
        ("   \n   ", ("   ", "   ")),
        ("G..G", ("G..G",)),
        ("e\u0301⬜\né⬜️", ("é⬜", "é⬜")),
    ],
)
def test_a_map_as_it_is_typed(text, rows):
    assert rows_of(text) == rows


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        (b"####\n#  #\n####", ROOM),
        (b"\xef\xbb\xbf####\r\n#  #\r\n####\r\n\r\n", ROOM),
        (b"####\r#  #\r####\r", ROOM),
        (b"\t####\n\t#  #\n\t####\n", ROOM),
        (b"####\t\n#  #\t\n####\t\n", ROOM),
        (b"  # \n  #G\n", ("  # ", "  #G")),
    ],
)
@pytest.mark.parametrize("name", ["level.txt", "level"])
def test_a_map_as_it_is_saved(tmp_path, monkeypatch, name, content, rows):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(content)
    assert rows_of(tmp_path / name) == rows_of(name) == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("####\n# x#\n####", r"'x' at row 1, column 2 \(counting from 0, as in tiles\[2, 1\]\)"),
        ("\n    ####\n    #  #\n    #x?#\n", r"(?s)'x' at row 2, column 1.*\n    #x\?#\n     \^$"),
        ("#x#", "'x' at row 0, column 1"),
        ("####\n# #\n####", "ragged: a cell is missing at row 1, column 3"),
        ("###\n#  #\n####", "ragged: a cell is missing at row 0, column 3"),
        ("####\n#   #\n####", "ragged: a cell is left over at row 1, column 4"),
        ("####\n\n####", "missing at row 1, column 0"),
        ("####\n#\n####", "editor has removed spaces.*write the floor as '.'"),
        ("#   \n#\n#   ", "missing at row 1, column 1"),
        ("G    \n     \n  G", "missing at row 2, column 3"),
        (["##", "## "], "left over at row 1, column 2"),
        ("####\n    #  #\n    ####", "begin the map on a new line"),
        ("####\n#\t#\n####", "row 1, column 1.*A tab has no fixed width"),
        ("####\n#\xa0 #\n####", "row 1, column 1.*no-break space"),
        ("\n  #  \n  G  \n", "could be floor or indentation"),
        ("\n       #\n     G #\n    ", "could be floor or indentation"),
        ("  #\n  G\n", "could be floor or indentation"),
        ("", "is empty"),
        ("\n    \n", "is empty"),
        ([], "is empty"),
        (None, "Give it as text"),
        ([[0, 1]], "list of strings"),
        ("levels/none.txt", "There is no map .*none.txt. Put it there"),
        pytest.param("#" * 1001, "1,001 columns.*1,000 on a side", id="wide"),
        pytest.param(["#" * 400] * 400, "400 rows.*100,000 cells", id="large"),
        pytest.param("#\n" * 3_000_000, "too large", id="huge"),
    ],
)
def test_a_map_that_is_wrong_or_ambiguous_is_refused(text, message):
    with pytest.raises(TreeError, match=message):
        rows_of(text)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("##\n##".encode("utf-16"), "Save it as UTF-8"),
        (b"##\n#x", r"level.txt has 'x' at row 1, column 1"),
        pytest.param(b"#" * 2_000_000, "too large", id="huge"),
    ],
)
def test_a_bad_file_is_named(tmp_path, content, message):
    (tmp_path / "level.txt").write_bytes(content)
    with pytest.raises(TreeError, match=message):
        rows_of(tmp_path / "level.txt")


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("level.txt", "Did you mean 'level.txt.txt'"),
        ("level", "If it is a file's name, there is no such file"),
        ("maps\new.txt", "Write / instead"),
        ("maps\two.txt", "Write / instead"),
        ("####\n#x #\n#zy#", "'x' at row 1, column 1.*Also unknown: 'y', 'z'.\n"),
        ("######\nG..G.GG\nG.Gx", "'x' at row 2, column 3"),
    ],
)
def test_the_advice_fits_the_mistake(tmp_path, monkeypatch, source, advice):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "level.txt.txt").write_text("##")
    with pytest.raises(TreeError, match=advice):
        rows_of(source)
