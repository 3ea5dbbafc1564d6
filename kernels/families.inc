// The catalogue: a line for each family's folder, in the order in which they run, with the topic
// that its answers go under. The family defines `Family Declare()` in a namespace of that name.
// catalogue.cc words the topics, and includes this list twice.
MALIBENCH_FAMILY(copy, kMemory)
MALIBENCH_FAMILY(indexed, kIndices)
MALIBENCH_FAMILY(branch, kBranches)
MALIBENCH_FAMILY(stencil, kStencils)
MALIBENCH_FAMILY(remedy, kIndices)
MALIBENCH_FAMILY(sweep, kIndices)
MALIBENCH_FAMILY(fanout, kLayout)
MALIBENCH_FAMILY(domain, kLayout)
MALIBENCH_FAMILY(image, kLayout)
MALIBENCH_FAMILY(transfer, kHost)
MALIBENCH_FAMILY(launch, kHost)
MALIBENCH_FAMILY(compute, kArithmetic)
MALIBENCH_FAMILY(latency, kMemory)
MALIBENCH_FAMILY(cache, kLayout)
MALIBENCH_FAMILY(local, kLayout)
