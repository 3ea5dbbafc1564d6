load("//toolchains:rules.bzl", "library")

library(
    name = "remote",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//bench/run:__pkg__",
        "//cli:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//bench/measure",
        "//model",
        "//platform/opencl",
        "//platform/sensors",
        "//platform/vendors",
    ],
)
