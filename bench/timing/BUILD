load("//toolchains:rules.bzl", "library")

# How trials are timed. It knows the hardware only through rig.h.
library(
    name = "timing",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//bench/execute:__pkg__",
        "//bench/worker:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//kernels/plan",
        "//model",
        "//platform/sensors",
        "@benchmark",
    ],
)
