"""A few damaged files must not end a run of hours, but many mean that the data is not what it should be."""

import logging

from tp2m_ros.errors import InputError

logger = logging.getLogger(__name__)
MOST_FAULTY_SHARE = 0.01


class Faults:
    """Which of so many subjects had a file that could not be used."""

    def __init__(self, subjects: int) -> None:
        self._most = int(MOST_FAULTY_SHARE * subjects)
        self._faulty: set[int] = set()

    def note(self, subject: int, message: str) -> None:
        """Warns once for each subject, and raises when there are too many."""
        if subject in self._faulty:
            return
        self._faulty.add(subject)
        if len(self._faulty) > self._most:
            raise InputError(f"{message} Over {MOST_FAULTY_SHARE:.0%} of the objects have such a fault.")
        logger.warning("%s Going on without it (%d so far).", message, len(self._faulty))
