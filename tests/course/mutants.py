"""Small changes to a model answer, each of which should fail unless it changes nothing."""

import ast
import copy
from itertools import product

from btlab.course.publishing.marks import regions
from btlab.trees.leaves import LETTERS

NAMES = [
    ("Sequence", "Selector"),
    ("SUCCESS", "FAILURE"),
    ("RUNNING", "SUCCESS"),
    ("min", "max"),
    ("any", "all"),
]
OPERATORS = [
    (ast.Add, ast.Sub),
    (ast.Mult, ast.Div),
    (ast.Mod, ast.FloorDiv),
    (ast.And, ast.Or),
    (ast.Lt, ast.Gt),
    (ast.Lt, ast.LtE),
    (ast.LtE, ast.GtE),
    (ast.Gt, ast.GtE),
    (ast.Eq, ast.NotEq),
    (ast.Is, ast.IsNot),
    (ast.In, ast.NotIn),
]


def mutants(source):
    """Return the cell with each small change to its solution, by a description of the change."""
    blocks, found = regions(source.split("\n"), "solution"), {}
    for index, node in enumerate(ast.walk(ast.parse(source))):
        if any(getattr(node, "lineno", 0) - 1 in block for block in blocks):
            for what, new in _changes(node):
                tree = ast.parse(source)
                old = list(ast.walk(tree))[index]
                old.__class__, old.__dict__ = type(new), vars(new)
                while what in found:
                    what += "'"
                found[what] = ast.unparse(ast.fix_missing_locations(tree))
    return found


def _changes(node):
    def changed(**fields):
        new = copy.deepcopy(node)
        vars(new).update(fields)
        return new

    def becomes(new):
        return f"{_brief(node)} -> {_brief(new)}", new

    match node:
        case ast.Name(name, ast.Load()):
            yield from (becomes(changed(id=other)) for other in _partners(name, NAMES))
        case ast.Constant(bool(value)):
            yield becomes(changed(value=not value))
        case ast.Constant(int(value) | float(value)):
            others = [value * 2, value // 2] if value > 3 else [value + 1, value - 1]
            yield from (becomes(changed(value=other)) for other in others)
        case ast.Constant(str(script)) if set(script) <= set(LETTERS):
            for i, letter in product(range(len(script)), LETTERS):
                if letter != script[i]:
                    yield becomes(changed(value=script[:i] + letter + script[i + 1 :]))
        case ast.BinOp(op=op) | ast.BoolOp(op) | ast.AugAssign(op=op):
            yield from (becomes(changed(op=other())) for other in _partners(type(op), OPERATORS))
        case ast.Compare(ops=[op]):
            yield from (becomes(changed(ops=[other()])) for other in _partners(type(op), OPERATORS))
        case ast.UnaryOp(operand=operand):
            yield becomes(operand)
        case ast.If(test):
            yield f"always {_brief(test)}", changed(test=ast.Constant(True))
            yield f"never {_brief(test)}", changed(test=ast.Constant(False))
        case ast.Expr(ast.Call() | ast.Yield()) | ast.Assign([ast.Attribute() | ast.Subscript()]):
            yield f"without {_brief(node)}", ast.Pass()
        case ast.Call(function, arguments, keywords):
            owner = _brief(function)
            for i, each in enumerate(arguments if len(arguments) > 1 else []):
                others = arguments[:i] + arguments[i + 1 :]
                yield f"{owner} without {_brief(each)}", changed(args=others)
                if i:
                    swapped = [*others[: i - 1], each, *others[i - 1 :]]
                    yield f"{owner} with {_brief(each)} sooner", changed(args=swapped)
            for each in (keyword for keyword in keywords if keyword.arg != "name"):
                others = [other for other in keywords if other is not each]
                yield f"{owner} without {each.arg}", changed(keywords=others)


def _partners(one, pairs):
    return [other for pair in pairs if one in pair for other in pair if other != one]


def _brief(node):
    return ast.unparse(node)[:50]
