"""Random files that pass data about, through ports, subtrees and scripts.

They keep to what behaviortreepy gets right. It is BehaviorTree.CPP 4.8.2, which groups `10-3-2`
to the right and reads a subtree's literal port as text, and whose Python leaves have no ports.
"""

from html import escape
from itertools import count

from tests.formats.xml.xml_trees import SCRIPTS, file

START = {"a": 1.5, "b": -2.0, "n": 2, "laps": 1, "s": "x"}
LISTS = ["Sequence", "Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback"]
LISTS += ["SequenceWithMemory", "Parallel", "ParallelAll", "Switch2"]
DECORATORS = ["Inverter", "ForceSuccess", "KeepRunningUntilFailure", "Repeat", "RunOnce"]
DECORATORS += ["RetryUntilSuccessful", "Precondition", "LoopDouble", "LoopString"]
DECORATORS += ["SkipUnlessUpdated", "WaitValueUpdate", *["SubTree"] * 4]
LEAVES = ["Script", "Script", "ScriptCondition", "SetBlackboard", "WasEntryUpdated", *[""] * 5]
BEFORE = ["_failureIf", "_successIf", "_skipIf", "_while"]
AFTER = ["_onSuccess", "_onFailure", "_post"]
# When a tree is thrown away there, it runs every `_onHalted`, even where a key was never set.
HALTED = ["@a += 1", "@a /= 2; @b := (@a - @b)"]


class DataFile:
    """`text` is the file, `scripts` has its leaves' answers, and `homes` each leaf's subtree."""

    def __init__(self, random):
        self.random, self.pick, self.numbers = random, random.choice, count()
        self.scripts, self.homes, self.trees, self.models = {}, {}, [], []
        body = self.element("Sequence", {}, [self.node(3, "") for _ in range(3)])
        models = f"<TreeNodesModel>{''.join(self.models)}</TreeNodesModel>"
        self.text = file(body, "".join(self.trees) + models)

    def number(self, depth=2):
        if depth == 0 or self.random.random() < 0.4:
            return self.pick(["a", "b", "n", "@a", "2", "0.5", "3.0", "0x10", "1e1"])
        left, right = self.number(depth - 1), self.number(depth - 1)
        sums = [f"({left} {sign} {right})" for sign in "++--"]
        others = [f"(-{left})", f"({left} / 4)", f"({left} * 0.5)", f"(n {self.pick('&|^')} 6)"]
        return self.pick([*sums, *others, f"({self.test(0)} ? {left} : {right})"])

    def test(self, depth=1):
        if depth and self.random.random() < 0.3:
            left, right = self.test(depth - 1), self.test(depth - 1)
            return self.pick([f"({left} && {right})", f"({left} || {right})", f"(!{left})"])
        sign = self.pick(["<", ">", "<=", ">=", "==", "!="])
        one, other = self.number(depth), self.number(depth)
        tests = [f"({one} {sign} {other})"] * 3 + [f"(0 < {one} {sign} {other})"]
        return self.pick([*tests, f"(s {sign} '{self.pick('xyz')}')"])

    def statements(self):
        def statement():
            sum_ = f"{self.pick(['a', 'b', '@b'])} {self.pick([':=', '=', '+=', '-='])} "
            text = self.pick(["'x'", "'y'", "('y' .. n)", "('z' + 'z')"])
            others = [f"s := {text}", f"n = {self.pick('123')}", f"_own := ({self.number(1)} + 0)"]
            # There, a count that shrinks can end a Repeat without halting its child.
            return self.pick([*[sum_ + self.number()] * 4, *others, "a /= 2", "@laps += 1"])

        return "; ".join(statement() for _ in range(self.random.randint(1, 2)))

    def node(self, depth, home):
        tag = self.pick(LEAVES if depth == 0 else [*LISTS, *DECORATORS, *LEAVES])
        ports = self.ports(tag)
        if self.random.random() < 0.25:
            ports[self.pick(BEFORE)] = self.test()
        if self.random.random() < 0.3:
            ports[self.pick(AFTER)] = self.statements()
        if self.random.random() < 0.2:
            ports["_onHalted"] = self.pick(HALTED)
        if tag == "SubTree":
            return self.subtree(depth, ports)
        size = 3 if tag in LISTS else int(tag in DECORATORS)
        if "Update" in tag and size:  # There, halting one of these leaves its child running.
            children = [self.element("Script", self.ports("Script"), [])]
        else:
            children = [self.node(depth - 1, home) for _ in range(size)]
        return self.element(tag or self.leaf(home, self.pick(SCRIPTS)), ports, children)

    def leaf(self, home, answers):
        name = f"n{next(self.numbers)}"
        self.scripts[name], self.homes[name] = answers * 50, home
        return name

    def ports(self, tag):
        answer = self.pick(["SUCCESS", "FAILURE", "SKIPPED"])
        watched = {"entry": self.pick(["a", "{b}", "s"])}
        return {
            "Parallel": {"success_count": self.pick(["{n}", "-1"])},
            "ParallelAll": {"max_failures": "{n}"},
            "Switch2": {"variable": "{s}", "case_1": "x", "case_2": self.pick(["y", "y2"])},
            "Repeat": {"num_cycles": "{@laps}"},
            "RetryUntilSuccessful": {"num_attempts": "{@laps}"},
            "Precondition": {"if": self.test(), "else": answer},
            "LoopDouble": {"queue": "1;2.5", "value": "{b}", "if_empty": answer},
            "LoopString": {"queue": "y;x", "value": "{s}"},
            "Script": {"code": self.statements()},
            "ScriptCondition": {"code": self.test()},
            "SetBlackboard": {"output_key": "a", "value": "{b}"},
            **dict.fromkeys(["WasEntryUpdated", "SkipUnlessUpdated", "WaitValueUpdate"], watched),
        }.get(tag, {})

    def subtree(self, depth, ports):
        key, first = f"t{next(self.numbers)}", "_own := 0.0"
        ways = {"a": ["{=}", "{b}"], "b": ["{b}", "{a}"], "n": ["{=}", "{@n}"], "s": ["{s}", "y"]}
        wiring = {port: self.pick(texts) for port, texts in ways.items()}
        match self.pick(["ports", "ports", "autoremap", "own", "default"]):
            case "autoremap":
                wiring = {"_autoremap": "true", **self.pick([{}, {"s": "z"}, {"a": "{b}"}])}
            case "own":
                first += "; b := 7.0"
                del wiring["b"]
            case "default":
                port = f'<inout_port name="b" default="{wiring.pop("b")}"/>'
                self.models.append(f'<SubTree ID="{key}">{port}</SubTree>')
        # The first leaf gives the test a way to the subtree's blackboard.
        inside = [f'<Script code="{first}"/>', f"<{self.leaf(key, 'S')}/>", self.node(depth, key)]
        self.trees.append(
            self.element("BehaviorTree", {"ID": key}, [self.element("Sequence", {}, inside)])
        )
        return self.element("SubTree", {"ID": key, **wiring, **ports}, [])

    @staticmethod
    def element(tag, ports, children):
        attributes = "".join(f' {key}="{escape(text)}"' for key, text in ports.items())
        return f"<{tag}{attributes}>{''.join(children)}</{tag}>"
