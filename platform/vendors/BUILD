load("//toolchains:rules.bzl", "library")

library(
    name = "vendors",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//bench/execute:__pkg__",
        "//bench/transport:__pkg__",
        "//platform/opencl:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//model",
        "//platform/opencl:api",
        "//platform/sensors",
    ],
)
