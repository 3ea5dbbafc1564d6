load("//toolchains:rules.bzl", "library")

# `profile`, `capture` and `apply`, which run a user's own program.
library(
    name = "program",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//cli:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//bench/session",
        "//bench/transport",
        "//intercept:records",
        "//manifest",
        "//model",
        "//platform/opencl:api",
        "//platform/vendors",
    ],
)
