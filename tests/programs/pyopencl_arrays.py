"""pyopencl's own kernels: random numbers, arithmetic, a reduction and a scan."""

import hashlib

import numpy as np
import pyopencl as cl
from pyopencl import array, clmath, clrandom

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
numbers = clrandom.PhiloxGenerator(context, seed=1).uniform(queue, 300_000, np.float32)
waves = clmath.sin(3 * numbers + numbers * numbers)
counts = array.cumsum((100 * waves).astype(np.int32))
square = cl.Program(
    context,
    "kernel void square(global float* all) { all[get_global_id(0)] *= all[get_global_id(0)]; }",
).build()
square.square(queue, waves.shape, None, waves.data)
results = [waves, counts, array.sum(waves), array.max(numbers)]
print(hashlib.sha256(b"".join(one.get().tobytes() for one in results)).hexdigest())
