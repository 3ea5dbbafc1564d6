#include "bench/check/mali_compiler.h"

#include "base/format.h"
#include "bench/transport/deploy.h"
#include "platform/vendors/mesa_compiler.h"

namespace malibench {

Tool MaliCompilerFor(const MaliTarget& target) {
  const auto root = FetchedTool("root-panfrost");
  if (!root) throw ToolFailed("Mesa's compiler is not installed. 'malibench setup' fetches it");
  const auto qemu = FetchedTool("qemu");
  Tool tool{"Mesa's compiler",
            EmulatedMesaCommand(qemu ? (*qemu / "qemu-aarch64").string() : "qemu-aarch64", *root),
            EmulatedMesaVariables(*root, target.gpu_id), "libOpenCL.so.1"};
  try {
    tool.command.push_back(BinaryFor("arm64"));
  } catch (const InputError&) {
    throw ToolFailed(
        "Mesa's compiler needs malibench's arm64 binary. Use an installed malibench, or './bazelw "
        "run //:malibench'");
  }
  return tool;
}

}  // namespace malibench
