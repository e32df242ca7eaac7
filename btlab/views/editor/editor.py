"""What `edit` returns: a tree that can be changed by hand, and run."""

from collections.abc import Callable, Hashable
from typing import Any

from btlab.formats import machines
from btlab.formats.draft import Draft
from btlab.formats.palette import Addition
from btlab.formats.parts import GAP, Part
from btlab.formats.python_source import source_of
from btlab.tracing import Setup
from btlab.trees import Node, Path, Status, TreeError
from btlab.views.debugger.debugger import Debugger
from btlab.views.editor.keeper import Keeper
from btlab.views.editor.state import EditorState
from btlab.views.view import View

NodeKey = str | Path


class Editor(View[EditorState]):
    """A tree to change by hand, which `edit` makes. Every control in it is also a method.

    A child with a role, such as an IfElse's test, leaves an empty slot when it is deleted or
    moved. An empty slot has a path, as a node has.

    Args:
        state: The tree, its history and the palette.
    """

    @property
    def tree(self) -> Node:
        """The tree as it stands. A half-built one raises a TreeError that says what it lacks."""
        keeper = self.state.keeper
        if keeper and keeper.choices and not keeper.is_unsaved:
            raise TreeError(keeper.text)  # The tree on show is not the one that was worked on.
        if self.message:
            raise TreeError(f"The tree is not ready yet. {self.message}")
        return self.state.draft.top.node

    @property
    def source(self) -> str:
        """The Python that builds the tree, with `...` for whatever is missing."""
        return source_of(self.state.draft.top)

    @property
    def message(self) -> str:
        """What the tree still lacks, or "" if it can run."""
        return self.state.message

    def select(self, node: NodeKey) -> None:
        """Choose the node that the inspector shows, and that other controls act on.

        Args:
            node: The node's name, or its path, such as `(0, 1)`.
        """
        with self.state.action():
            self.state.draft = Draft(self.state.draft.top, self.state.draft.find(node))

    def add(self, what: Addition, parent: NodeKey | None = None, index: int | None = None) -> None:
        """Add a node, and select it.

        Args:
            what: The name of an entry in the palette, or a node, a class of node or a function.
            parent: The name or path of the node to put it under, or the path of an empty slot. By
                default it goes inside the selected node if that has room, and else after it.
            index: Its place among the children of `parent`. By default it takes the first empty
                slot, or else goes last.
        """
        with self.state.action():
            draft, part = self.state.draft, self.state.palette.part_for(what)
            if parent is None or draft.top is GAP:
                self.state.commit(draft.add(part))
            else:
                self.state.commit(draft.insert(part, draft.find(parent), index))

    def wrap(self, what: Addition, node: NodeKey | None = None) -> None:
        """Put a new parent round a node.

        Args:
            what: The new parent: the name of an entry in the palette, a node or a class of node.
            node: The name or path of the node to wrap. By default it is the selected one.
        """
        self._change(node, lambda draft, path: draft.wrap(self.state.palette.part_for(what), path))

    def unwrap(self, node: NodeKey | None = None) -> None:
        """Remove a node, and leave its children in its place.

        Args:
            node: The node's name or path. By default it is the selected one.
        """
        self._change(node, Draft.unwrap)

    def delete(self, node: NodeKey | None = None) -> None:
        """Remove a node and all that is below it.

        Args:
            node: The node's name or path. By default it is the selected one.
        """
        self._change(node, Draft.delete)

    def move(self, node: NodeKey, parent: NodeKey, index: int | None = None) -> None:
        """Move a node, with all that is below it.

        Args:
            node: The name or path of the node to move.
            parent: The name or path of the node to put it under, or the path of an empty slot.
            index: It goes before the child that is now at this place, or into the empty slot
                there. By default it takes the first empty slot, or else goes last.
        """
        self._change(node, lambda draft, path: draft.move(path, draft.find(parent), index))

    def set(self, node: NodeKey | None = None, /, **settings: Any) -> None:
        """Change a node's settings or its kind, or the ports and conditions of a node from XML.

        Args:
            node: The node's name or path. By default it is the selected one.
            settings: The new values, such as `seconds=2`, `goal="{dock}"` or `_skipIf="done"`.
                None takes one away. `kind` is a class of node, its name or a tag. `ports` is a dict
                of ports that are new to the node, or have the name of a setting. A child that
                comes in a pair also takes the pair's other half, such as `score`.
        """

        def change(draft: Draft, path: Path) -> Draft:
            if "kind" in settings:
                blank = self.state.palette.blank(settings.pop("kind"), draft.at(draft.core(path)))
                draft = draft.change_kind(path, blank)
                path = draft.selected
            return draft.set(path, settings)

        self._change(node, change)

    def modify(self, node: NodeKey | None = None, /, **modifiers: Any) -> None:
        """Change a node's modifiers, which are those of `btlab.modify`.

        Args:
            node: The node's name or path. By default it is the selected one.
            modifiers: New values for `precondition`, `times`, `until` or `result`. None takes
                one away.
        """
        self._change(node, lambda draft, path: draft.modify(path, modifiers))

    def add_state(
        self, name: Hashable = None, machine: NodeKey | None = None, *, final: Status | None = None
    ) -> None:
        """Add a state to a state machine. Unless it is final, it has an empty slot for its node.

        Args:
            name: The state's name. By default it is numbered.
            machine: The machine's name or path. By default it is the one round the selected node.
            final: The machine's answer in this state, if it is final.
        """
        self._change_machine(machine, lambda part: machines.add_state(part, name, final))

    def set_state(self, state: Hashable, machine: NodeKey | None = None, **changes: Any) -> None:
        """Change a state. Its transitions follow it.

        Args:
            state: The state's name.
            machine: The machine's name or path. By default it is the one round the selected node.
            changes: A new `name`, a `final` answer or None, or an `index`. The machine starts in
                the state whose index is 0.
        """
        self._change_machine(machine, lambda part: machines.set_state(part, state, changes))

    def delete_state(self, state: Hashable, machine: NodeKey | None = None) -> None:
        """Remove a state, with its node and its transitions.

        Args:
            state: The state's name.
            machine: The machine's name or path. By default it is the one round the selected node.
        """
        self._change_machine(machine, lambda part: machines.delete_state(part, state))

    def add_transition(self, machine: NodeKey | None = None, **arguments: Any) -> None:
        """Add a transition to a state machine, after its others.

        Args:
            machine: The machine's name or path. By default it is the one round the selected node.
            arguments: `source`, `target`, and `when` or `on`, as `Transition` takes them. By
                default it goes from the first state to the last, on SUCCESS.
        """
        self._change_machine(machine, lambda part: machines.add_transition(part, arguments))

    def set_transition(self, number: int, machine: NodeKey | None = None, **changes: Any) -> None:
        """Change a transition.

        Args:
            number: Its place among the machine's transitions, from 0.
            machine: The machine's name or path. By default it is the one round the selected node.
            changes: A new `source`, `target`, `when` or `on`, or an `index` to move it to.
        """
        self._change_machine(machine, lambda part: machines.set_transition(part, number, changes))

    def delete_transition(self, number: int, machine: NodeKey | None = None) -> None:
        """Remove a transition.

        Args:
            number: Its place among the machine's transitions, from 0.
            machine: The machine's name or path. By default it is the one round the selected node.
        """
        self._change_machine(machine, lambda part: machines.delete_transition(part, number))

    def undo(self) -> None:
        """Take back the last change, if there is one."""
        self.state.travel(self.state.past, self.state.future)

    def redo(self) -> None:
        """Make the last undone change again, if there is one."""
        self.state.travel(self.state.future, self.state.past)

    def start_again(self) -> None:
        """Go back to the tree that `edit` was given. What the file held is kept as a copy."""
        with self.state.action():
            if self.state.keeper:
                self.state.keeper.wants_copy = True
            self.state.commit(Draft(self.state.start))

    def save(self) -> None:
        """Write the file after a save has failed. Other work that it holds is kept as a copy."""
        with self.state.action():
            self._keeper()
            self.state.save(insist=True)

    def load(self) -> None:
        """Read the file again. Changes that were not saved are kept as a copy."""
        with self.state.action():
            if top := self._keeper().load(self.state.draft.top):
                self.state.palette.offer(top)
                self.state.take(Draft(top))

    def run(self) -> Debugger:
        """Return a debugger for the tree, which also takes the editor's place until a change."""
        state = self.state
        with state.action():
            subject = self.tree if state.world is None else state.world(self.tree)
            state.debugger = Debugger(Setup(subject, state.agent))
            return state.debugger

    def _keeper(self) -> Keeper:
        if not self.state.keeper:
            raise TreeError('This editor has no file. Give it one: edit(file="my_tree.py").')
        return self.state.keeper

    def _change(self, node: NodeKey | None, how: Callable[[Draft, Path], Draft]) -> None:
        with self.state.action():
            self.state.commit(how(self.state.draft, self.state.draft.find(node)))

    def _change_machine(self, node: NodeKey | None, how: Callable[[Part], Part]) -> None:
        def change(draft: Draft, path: Path) -> Draft:
            for depth in range(len(path), -1 if node is None else len(path) - 1, -1):
                if machines.is_machine(part := draft.at(path[:depth])):
                    return draft.put(path[:depth], how(part))
            raise TreeError(f"`{draft.at(path).title}` is not a state machine. Select one first.")

        self._change(node, change)

    def __repr__(self) -> str:
        size = sum(part is not GAP for _, part in self.state.draft.top.walk())
        return f"<Editor with {size} node{'' if size == 1 else 's'}>"
