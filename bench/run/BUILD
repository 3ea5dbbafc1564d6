load("//toolchains:rules.bzl", "SMALL_WHEN_PORTABLE", "library")

library(
    name = "run",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = SMALL_WHEN_PORTABLE,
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
