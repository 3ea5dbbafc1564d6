load("//toolchains:rules.bzl", "library")

library(
    name = "platform",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    defines = ["CL_TARGET_OPENCL_VERSION=120"],
    linkopts = ["-ldl"],
    visibility = [
        "//bench:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "@opencl//:headers",
    ],
)
