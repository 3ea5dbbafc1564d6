load("//toolchains:rules.bzl", "binary")

package(default_visibility = ["//tests:__subpackages__"])

binary(
    name = "libmali.so",
    testonly = True,
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    defines = ["CL_TARGET_OPENCL_VERSION=120"],
    linkopts = [
        "-ldl",
        "-pthread",
    ],
    linkshared = True,
    deps = [
        "//platform/vendors:mali_profiles",
        "//tests/simulation:board",
        "@opencl//:headers",
    ],
)
