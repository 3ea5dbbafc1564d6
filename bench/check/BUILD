load("//toolchains:rules.bzl", "SMALL_WHEN_PORTABLE", "library")

# `check`, `compile` and `init`, which time nothing.
library(
    name = "check",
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
        "//kernels",
        "//kernels/plan",
        "//manifest",
        "//model",
    ],
)
