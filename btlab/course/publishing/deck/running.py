"""Running a notebook in a kernel whose views show as plain HTML."""

import asyncio
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import v4

from btlab.trees import TreeError

PREAMBLE = "__import__({!r}, fromlist=['']).prepare(get_ipython())"


class Runner:
    """Fills in the outputs of a notebook.

    Args:
        notebook: The notebook, whose cells are changed.
        module: The name of a module, whose `prepare(shell)` is called before the first cell.
        seconds: The longest that one cell may take.
        after: Is given the number of each cell that has run, counted from 1.
    """

    def __init__(
        self,
        notebook: Any,
        module: str,
        seconds: int | None = None,
        after: Callable[[int], None] = lambda number: None,
    ) -> None:
        self._seconds, self._number, self._stopped = seconds, 0, False
        first = v4.new_code_cell(PREAMBLE.format(module))  # type: ignore[no-untyped-call]
        copy = v4.new_notebook()  # type: ignore[no-untyped-call]
        copy.cells = [first, *notebook.cells]
        self._client = NotebookClient(
            copy,
            timeout_func=lambda cell: None if cell is first else seconds,
            startup_timeout=180,
            store_widget_state=False,
            coalesce_streams=True,
            # A kernel warns that its local sockets are plain.
            extra_arguments=["--log-level=ERROR"],
            shutdown_kernel="immediate",
            on_cell_start=self._starting,
            on_cell_executed=lambda cell_index, **_: after(cell_index) if cell_index else None,
        )
        # With no folders to search, "python3" is this very Python, which has btlab.
        specs = KernelSpecManager(kernel_dirs=[])
        self._client.km = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs)

    def run(self, folder: Path, name: str) -> None:
        """Run the cells in `folder`. An error calls the notebook `name`."""
        try:
            run_sync(self._execute)(folder)
        except CellExecutionError as error:
            raise TreeError(
                f"Cell {self._number} of {name} raised {error.ename}: {error.evalue}. Mend it, or "
                "give it the tag raises-exception."
            ) from None
        except CellTimeoutError:
            raise TreeError(
                f"Cell {self._number} of {name} had not ended after {self._seconds} s. Make it "
                "quicker, or give it the tag skip-execution."
            ) from None
        except DeadKernelError:
            raise TreeError(
                f"Cell {self._number} of {name} stopped the kernel. Mend it, or give it the tag "
                "skip-execution."
            ) from None

    def stop(self) -> None:
        """End the run from another thread."""
        self._stopped = True
        provisioner = self._client.km and self._client.km.provisioner
        if process := getattr(provisioner, "process", None):
            process.kill()

    async def _execute(self, folder: Path) -> None:
        earlier = asyncio.all_tasks()
        try:
            await self._client.async_execute(cwd=folder, env=os.environ | {"BTLAB_PROGRESS": "off"})
        finally:  # After a timeout nbclient leaves tasks behind, of which Python would complain.
            for task in (left := asyncio.all_tasks() - earlier):
                task.cancel()
            await asyncio.gather(*left, return_exceptions=True)

    def _starting(self, cell: Any, cell_index: int) -> None:
        self._number = cell_index
        if self._stopped:
            raise DeadKernelError("The run was stopped.")
