load("//toolchains:rules.bzl", "library")

exports_files(["shape.cl"])

library(
    name = "plan",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    hot = [
        "check.cc",
        "element.cc",
        "permutation.cc",
        "solver.cc",
        "space.cc",
    ],
    visibility = [
        "//bench/check:__pkg__",
        "//bench/execute:__pkg__",
        "//bench/oclgrind:__pkg__",
        "//bench/run:__pkg__",
        "//bench/timing:__pkg__",
        "//bench/tune:__pkg__",
        "//bench/verify:__pkg__",
        "//bench/worker:__pkg__",
        "//kernels:__pkg__",
        "//manifest:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//model",
    ],
)
