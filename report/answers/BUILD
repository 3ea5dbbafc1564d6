load("//toolchains:rules.bzl", "SMALL_WHEN_PORTABLE", "library")

library(
    name = "answers",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = SMALL_WHEN_PORTABLE,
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
