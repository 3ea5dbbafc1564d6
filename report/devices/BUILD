load("//toolchains:rules.bzl", "library")

library(
    name = "devices",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//cli:__pkg__",
        "//report/export:__pkg__",
        "//report/html:__pkg__",
        "//report/regression:__pkg__",
        "//report/text:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//model",
        "//report/answers",
        "//report/portrait",
    ],
)
