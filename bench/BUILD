load("//toolchains:rules.bzl", "library")

package(default_visibility = [
    "//cli:__pkg__",
    "//tests:__subpackages__",
])

# Runs in the worker, with the driver loaded.
library(
    name = "worker",
    srcs = glob(["worker/*.cc"]),
    hdrs = glob(["worker/*.h"]),
    deps = [
        "//base",
        "//kernels",
        "//platform",
        "//report",
        "@benchmark",
    ],
)

# Supervises workers, and never loads a driver.
library(
    name = "bench",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        ":worker",
        "//base",
        "//kernels",
        "//platform",
        "//report",
    ],
)
