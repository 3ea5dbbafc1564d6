load("//toolchains:rules.bzl", "library")

library(
    name = "protocol",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//bench/transport:__pkg__",
        "//bench/worker:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//intercept:records",
        "//model",
    ],
)
