"""Python processes that a benchmark starts, reads and ends."""

import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO

from tp2m_ros.errors import Tp2mError

# For one line. A frame of 64 objects takes a small CPU a good part of this.
PATIENCE_S = 120.0
_EXIT_WAIT_S = 5.0
_LOG_SHOWN = 400


class Child:
    def __init__(self, module: str, process: "subprocess.Popen[str]", log: IO[str]) -> None:
        self._module, self._process, self._log = module, process, log
        self.process_id = process.pid

    def line(self) -> str:
        """The next line of its output. Raises if it ends, or says nothing for too long."""
        assert self._process.stdout is not None
        watchdog = threading.Timer(PATIENCE_S, self._process.kill)
        watchdog.start()
        try:
            line = self._process.stdout.readline()
        finally:
            watchdog.cancel()
        if not line:
            raise Tp2mError(f"{self._module} gave no answer. {self.last_words()}")
        return line

    def last_words(self) -> str:
        self._log.seek(0)
        return " ".join(self._log.read().split())[-_LOG_SHOWN:]


@contextmanager
def started(module: str, arguments: Sequence[str], environment: Mapping[str, str] | None = None) -> Iterator[Child]:
    """`python -m module`, which gets a Ctrl-C when the block ends."""
    command = [sys.executable, "-m", module, *arguments]
    with (
        TemporaryFile("a+", errors="replace") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, env=environment, text=True) as process,
    ):
        try:
            yield Child(module, process, log)
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(_EXIT_WAIT_S)
            except subprocess.TimeoutExpired:
                process.kill()
