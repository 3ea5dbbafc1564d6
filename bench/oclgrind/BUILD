load("//toolchains:rules.bzl", "SMALL_WHEN_PORTABLE", "library")

# A user's kernel under Oclgrind, on this machine whatever the device.
library(
    name = "oclgrind",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = SMALL_WHEN_PORTABLE,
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
