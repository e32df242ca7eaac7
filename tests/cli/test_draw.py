"""What `btlab draw` prints and writes."""

import pytest

from btlab.cli import main
from tests.formats.xml.xml_trees import file

OTHER = '<BehaviorTree ID="Other"><B/></BehaviorTree>'


def test_btlab_draw_prints_a_tree_or_writes_its_picture(tmp_path, capsys):
    (path := tmp_path / "tree.xml").write_text(file('<Mystery><A x="1" y="2"/></Mystery>', OTHER))
    main(["draw", str(path)])
    printed = capsys.readouterr()
    assert printed.out == "◇ Mystery\n└─ [A x = 1, y = 2]\n"
    assert "Unknown decorators" in printed.err
    main(["draw", str(path), "--tree", "Other", "-o", str(tmp_path / "out.svg")])
    assert ">B<" in (tmp_path / "out.svg").read_text()
    main(["draw", str(path), "-o", str(tmp_path / "out.png")])
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(SystemExit, match=r"End it in \.svg or \.png"):
        main(["draw", str(path), "-o", str(tmp_path / "out.pdf")])
