load("//toolchains:rules.bzl", "library")

library(
    name = "answers",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//cli:__pkg__",
        "//report/devices:__pkg__",
        "//report/html:__pkg__",
        "//report/portrait:__pkg__",
        "//report/text:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//model",
    ],
)
