load("//toolchains:rules.bzl", "library")

library(
    name = "tune",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    hot = ["surrogate.cc"],
    visibility = [
        "//bench/run:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//bench/oclgrind",
        "//bench/session",
        "//kernels/plan",
        "//model",
    ],
)
