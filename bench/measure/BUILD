load("//toolchains:rules.bzl", "library")

# Runs in the worker, with the driver loaded.
library(
    name = "measure",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//bench/remote:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//kernels",
        "//model",
        "//platform/opencl",
        "//platform/sensors",
        "//platform/vendors",
        "@benchmark",
    ],
)
