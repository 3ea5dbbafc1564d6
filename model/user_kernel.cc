#include "model/user_kernel.h"

#include "base/json.h"

namespace malibench {

MALIBENCH_JSON_FIELDS(InputFile, name, path, hash, bytes);
MALIBENCH_JSON_FIELDS(UserKernel, files, sets);
MALIBENCH_JSON_FIELDS(CheckFindings, reference_is_steady, second_inputs_failures,
                      second_inputs_fault);
MALIBENCH_JSON_FIELDS(KernelParameter, name, type, space, read_only, write_only);

}  // namespace malibench
