load("//toolchains:rules.bzl", "library")

exports_files(["shape.cl"])

library(
    name = "plan",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = ["-O3"],
    visibility = [
        "//bench/measure:__pkg__",
        "//bench/search:__pkg__",
        "//kernels:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//model",
    ],
)
