load("//toolchains:rules.bzl", "library")

# In the worker: a plan's arrays, and whether they hold what they should.
library(
    name = "verify",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    hot = glob(["*.cc"]),
    visibility = [
        "//bench/execute:__pkg__",
        "//bench/worker:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//kernels/plan",
        "//model",
        "//platform/opencl",
        "//platform/sensors",
    ],
)
