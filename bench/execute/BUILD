load("//toolchains:rules.bzl", "library")

# In the worker: a plan on the real device.
library(
    name = "execute",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//bench/worker:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//bench/timing",
        "//bench/verify",
        "//kernels",
        "//kernels/plan",
        "//model",
        "//platform/opencl",
        "//platform/sensors",
        "//platform/vendors",
    ],
)
