load("//toolchains:rules.bzl", "SMALL_WHEN_PORTABLE", "library")

library(
    name = "export",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = SMALL_WHEN_PORTABLE,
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
