load("//toolchains:rules.bzl", "library")

library(
    name = "export",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//cli:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//model",
        "//report/devices",
        "//report/portrait",
        "//report/text",
    ],
)
