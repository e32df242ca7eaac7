"""What only the grader may see."""


def hidden_lines(source: str) -> set[int]:
    """Return the numbers, from 1, of the lines of a cell or module that students do not get."""
    found, is_hidden = set(), False
    for number, line in enumerate(source.split("\n"), 1):
        is_hidden = is_hidden or "BEGIN HIDDEN TESTS" in line
        if is_hidden:
            found.add(number)
        is_hidden = is_hidden and "END HIDDEN TESTS" not in line
    return found
