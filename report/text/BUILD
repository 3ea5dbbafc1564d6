load("//toolchains:rules.bzl", "library")

library(
    name = "text",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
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
