load("//toolchains:rules.bzl", "library")

library(
    name = "vendors",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//bench/check:__pkg__",
        "//bench/execute:__pkg__",
        "//bench/program:__pkg__",
        "//bench/transport:__pkg__",
        "//bench/worker:__pkg__",
        "//platform/opencl:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//model",
        "//platform/opencl:api",
        "//platform/sensors",
    ],
)

# The stand-in driver takes these alone.
cc_library(
    name = "mali_profiles",
    hdrs = ["mali_profiles.h"],
    visibility = ["//tests/stand_in:__pkg__"],
)
