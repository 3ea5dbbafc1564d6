load("//toolchains:rules.bzl", "library")

library(
    name = "sensors",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//bench/measure:__pkg__",
        "//bench/remote:__pkg__",
        "//platform:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//model",
    ],
)
