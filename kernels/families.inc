// The catalogue: a line for each family's folder, in the order in which they run. The family
// defines `Family Declare()` in a namespace of that name. catalogue.cc includes this list twice.
MALIBENCH_FAMILY(copy)
MALIBENCH_FAMILY(indexed)
MALIBENCH_FAMILY(branch)
MALIBENCH_FAMILY(stencil)
MALIBENCH_FAMILY(remedy)
MALIBENCH_FAMILY(sweep)
MALIBENCH_FAMILY(fanout)
MALIBENCH_FAMILY(domain)
MALIBENCH_FAMILY(image)
MALIBENCH_FAMILY(transfer)
MALIBENCH_FAMILY(launch)
