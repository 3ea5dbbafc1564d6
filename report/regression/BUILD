load("//toolchains:rules.bzl", "library")

library(
    name = "regression",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//report/html:__pkg__",
        "//report/text:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//model",
        "//report/devices",
    ],
)
