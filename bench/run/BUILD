load("//toolchains:rules.bzl", "library")

# Supervises workers, and never loads a driver.
library(
    name = "run",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//cli:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//bench/remote",
        "//bench/search",
        "//kernels",
        "//kernels/manifest",
        "//model",
    ],
)
