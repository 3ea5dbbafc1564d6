load("//toolchains:rules.bzl", "embedded_files", "library")

filegroup(
    name = "cl",
    srcs = glob(["**/*.cl"]) + ["//kernels/plan:shape.cl"],
    visibility = ["//release:__pkg__"],
)

embedded_files(
    name = "sources",
    files = [":cl"],
    function = "KernelFile",
    header = "sources.h",
)

# The catalogue and every family. A family's folder has no BUILD file, so adding one changes nothing
# here; each has a namespace of its own.
library(
    name = "kernels",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(
        [
            "**/*.h",
            "*.inc",
        ],
        exclude = ["sources.h"],
    ),
    # Most of this code only declares cases, and inlining it would add 300 KB to a portable binary.
    copts = select({
        "//toolchains:portable": [
            "-mllvm",
            "-inline-threshold=15",
            "-mllvm",
            "-inlinehint-threshold=15",
            "-fno-unroll-loops",
        ],
        "//conditions:default": [],
    }),
    hot = glob(
        ["*/*.cc"],
        exclude = [
            "spatter/pattern.cc",
            "spatter/suite.cc",
        ],
    ),
    visibility = [
        "//bench/check:__pkg__",
        "//bench/execute:__pkg__",
        "//bench/run:__pkg__",
        "//bench/session:__pkg__",
        "//bench/worker:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":sources",
        "//base",
        "//kernels/plan",
        "//manifest",
        "//model",
    ],
)
