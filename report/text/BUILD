load("//toolchains:rules.bzl", "SMALL_WHEN_PORTABLE", "library")

library(
    name = "text",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = SMALL_WHEN_PORTABLE,
    visibility = [
        "//cli:__pkg__",
        "//report/export:__pkg__",
        "//report/html:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//model",
        "//report/answers",
        "//report/devices",
        "//report/portrait",
        "//report/regression",
    ],
)
