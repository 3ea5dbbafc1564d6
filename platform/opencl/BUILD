load("//toolchains:rules.bzl", "library")

_API = [
    "api",
    "call_tracker",
    "impossible_values",
    "properties",
]

# The driver's calls and answers, from which the vendors' quirks are decided.
library(
    name = "api",
    srcs = [name + ".cc" for name in _API],
    hdrs = [name + ".h" for name in _API],
    defines = ["CL_TARGET_OPENCL_VERSION=120"],
    linkopts = ["-ldl"],
    visibility = [
        "//bench/program:__pkg__",
        "//platform/vendors:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//model",
        "@opencl//:headers",
    ],
)

# Devices, memory and commands, with those quirks applied.
library(
    name = "opencl",
    srcs = glob(
        ["*.cc"],
        exclude = [name + ".cc" for name in _API],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = [name + ".h" for name in _API],
    ),
    visibility = [
        "//bench/execute:__pkg__",
        "//bench/transport:__pkg__",
        "//bench/verify:__pkg__",
        "//bench/worker:__pkg__",
        "//platform/vendors:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":api",
        "//base",
        "//model",
        "//platform/sensors",
        "//platform/vendors",
    ],
)
