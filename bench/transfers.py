"""PyOpenCL's side of transfers.lua. As there, each download makes a new host value."""

import statistics
import timeit
from typing import Callable

try:
    import numpy as np
    import pyopencl as cl
    from pyopencl import array
except ImportError:
    raise SystemExit("PyOpenCL is not installed")


def milliseconds(work: Callable[[], object]) -> float:
    return 1e3 * statistics.median(timeit.repeat(work, number=1, repeat=6)[1:])


host = np.ones(1 << 30, np.uint8)
device = array.to_device(cl.CommandQueue(cl.create_some_context(interactive=False)), host)
print(f"PyOpenCL  up {milliseconds(lambda: device.set(host)):.0f} ms, down {milliseconds(device.get):.0f} ms")
