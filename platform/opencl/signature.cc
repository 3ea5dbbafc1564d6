#include "platform/opencl/signature.h"

#include <algorithm>

#include "base/error.h"
#include "base/format.h"

namespace malibench {
namespace {

KernelParameter ParameterOf(const OpenCl& api, cl_kernel kernel, cl_uint index) {
  const auto ask = [&](cl_kernel_arg_info what) {
    return CL_QUERY(api, clGetKernelArgInfo, kernel, index, what);
  };
  const auto number = [&](cl_kernel_arg_info what) {
    const auto answer = CL_NUMBER(api, clGetKernelArgInfo, kernel, index, what);
    if (!answer) throw ClError("clGetKernelArgInfo", CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    return *answer;
  };
  const uint64_t space = number(CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  const uint64_t access = number(CL_KERNEL_ARG_ACCESS_QUALIFIER);
  const bool is_const = (number(CL_KERNEL_ARG_TYPE_QUALIFIER) & CL_KERNEL_ARG_TYPE_CONST) != 0;
  KernelParameter parameter{QueriedText(ask(CL_KERNEL_ARG_NAME)),
                            QueriedText(ask(CL_KERNEL_ARG_TYPE_NAME)),
                            space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? "global"
                            : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? "constant"
                            : space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? "local"
                                                                      : "private"};
  if (parameter.type.starts_with("image")) {
    parameter.read_only = access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
    parameter.write_only = access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
  } else {
    parameter.read_only = is_const || parameter.space == "constant";
  }
  return parameter;
}

}  // namespace

std::optional<Signature> SignatureOf(Device& device, const std::string& source,
                                     const std::string& options, const std::string& name) {
  constexpr cl_uint kMostParameters = 1024;
  const OpenCl& api = device.api();
  cl_kernel kernel = device.Build(source, options + " -cl-kernel-arg-info", name).handle.get();
  cl_uint count = 0;
  if (api.clGetKernelInfo == nullptr ||
      CL_TRY(api, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof(count), &count, nullptr) !=
          CL_SUCCESS ||
      count == 0)
    return std::nullopt;
  Signature signature(std::min(count, kMostParameters));
  for (cl_uint i = 0; i < signature.size() && api.clGetKernelArgInfo != nullptr; ++i) {
    try {
      signature[i] = ParameterOf(api, kernel, i);
    } catch (const ClError&) {
      break;  // The number of arguments is still worth knowing.
    }
  }
  return signature;
}

Signature WholeSignature(Device& device, const std::string& source, const std::string& options,
                         const std::string& name) {
  try {
    const auto signature = SignatureOf(device, source, options, name);
    if (signature && std::ranges::count(*signature, "", &KernelParameter::type) == 0)
      return *signature;
  } catch (const ClError& error) {
    if (error.code() == CL_INVALID_KERNEL_NAME)
      throw InputError(
          Format("the source builds, but without {}. If an #if surrounds it, define "
                 "what that asks for with --options='-DNAME'.",
                 name));
    throw InputError(
        Format("{} must be built to show its arguments, and it does not build. Define its macros "
               "with --options='-DNAME=value'. {}",
               name, error.what()));
  }
  throw InputError("this driver does not tell a kernel's arguments. Choose another with --device.");
}

}  // namespace malibench
