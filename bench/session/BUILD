load("//toolchains:rules.bzl", "library")

# The machines and devices of one command. From here on, no code loads a driver.
library(
    name = "session",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//bench/check:__pkg__",
        "//bench/oclgrind:__pkg__",
        "//bench/program:__pkg__",
        "//bench/run:__pkg__",
        "//bench/tune:__pkg__",
        "//cli:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//bench/transport",
        "//kernels",
        "//model",
    ],
)
