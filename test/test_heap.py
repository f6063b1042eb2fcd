import subprocess
import sys

PROGRAM = """
import resource
from tp2m_ros.heap import reuse_image_memory

def faults():
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    for _ in range(20):
        copies = [b"x" * (1280 * 720 * 3) for _ in range(3)]
        del copies
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before

print(faults())
reuse_image_memory()
faults()
print(faults())
"""


def test_copies_of_images_stop_faulting_pages_in():
    before, after = map(int, subprocess.check_output([sys.executable, "-c", PROGRAM]).split())
    assert after < before / 10
