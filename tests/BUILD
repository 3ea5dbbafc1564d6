load("//toolchains:rules.bzl", "binary")

binary(
    name = "replay",
    srcs = ["replay.cc"],
    deps = ["//tests/bench/tune:recording"],
)
