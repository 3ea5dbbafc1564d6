load("//toolchains:rules.bzl", "library")

# A user's kernel under Oclgrind, on this machine whatever the device.
library(
    name = "oclgrind",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//bench/check:__pkg__",
        "//bench/tune:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//bench/session",
        "//kernels/plan",
        "//manifest",
        "//model",
    ],
)
