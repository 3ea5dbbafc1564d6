load("//toolchains:rules.bzl", "library")

# The handlers of the requests, with the driver loaded.
library(
    name = "worker",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//bench/transport:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//bench/execute",
        "//bench/protocol",
        "//bench/timing",
        "//bench/verify",
        "//kernels",
        "//kernels/plan",
        "//manifest",
        "//model",
        "//platform/opencl",
        "//platform/sensors",
        "//platform/vendors",
    ],
)
