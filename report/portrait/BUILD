load("//toolchains:rules.bzl", "library")

library(
    name = "portrait",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//cli:__pkg__",
        "//report/devices:__pkg__",
        "//report/export:__pkg__",
        "//report/html:__pkg__",
        "//report/text:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//model",
        "//report/answers",
    ],
)
