load("//toolchains:rules.bzl", "library")

library(
    name = "run",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//cli:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//bench/session",
        "//bench/tune",
        "//kernels",
        "//kernels/plan",
        "//manifest",
        "//model",
    ],
)
