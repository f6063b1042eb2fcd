from queue import Queue
from threading import Event, Timer

import pytest

from tp2m_ros.nodes.side_job import SideJob

PATIENCE_S = 60


@pytest.fixture
def busy():
    """A job that is held at item 0 with items 1 to 3 offered since; what it has finished; and what lets it go."""
    begun, gate, done = Event(), Event(), Queue()

    def work(item):
        begun.set()
        gate.wait(PATIENCE_S)
        done.put(item)

    job = SideJob(work, "test")
    job.offer(0)
    assert begun.wait(PATIENCE_S)
    for item in (1, 2, 3):
        job.offer(item)
    yield job, done, gate
    job.close()


def test_only_the_newest_follows_the_item_in_hand(busy):
    _, done, gate = busy
    gate.set()
    assert [done.get(timeout=PATIENCE_S) for _ in range(2)] == [0, 3]


def test_nothing_is_finished_after_cancelling_until_more_is_offered(busy):
    job, done, gate = busy
    Timer(0.5, gate.set).start()
    job.cancel()
    assert list(done.queue) == [0]
    job.offer(4)
    assert [done.get(timeout=PATIENCE_S) for _ in range(2)] == [0, 4]
