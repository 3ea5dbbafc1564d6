load("//toolchains:rules.bzl", "embedded_files", "library")

filegroup(
    name = "cl",
    srcs = glob(["**/*.cl"]),
    visibility = ["//release:__pkg__"],
)

embedded_files(
    name = "sources",
    files = [":cl"],
    function = "KernelFile",
    header = "sources.h",
)

library(
    name = "kernels",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(
        ["**/*.h"],
        exclude = ["sources.h"],
    ),
    # Inputs are made and outputs checked by these loops, which only -O3 vectorises.
    copts = ["-O3"],
    visibility = [
        "//bench:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":sources",
        "//base",
        "//model",
    ],
)
