load("//toolchains:rules.bzl", "library")

library(
    name = "sensors",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//bench/execute:__pkg__",
        "//bench/timing:__pkg__",
        "//bench/verify:__pkg__",
        "//bench/worker:__pkg__",
        "//platform/opencl:__pkg__",
        "//platform/vendors:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//model",
    ],
)
