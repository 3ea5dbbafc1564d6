load("//toolchains:rules.bzl", "library", "unit_test")

library(
    name = "board",
    testonly = True,
    srcs = ["board.cc"],
    hdrs = ["board.h"],
    visibility = ["//tests:__subpackages__"],
)

unit_test(
    name = "board_test",
    size = "small",
    srcs = ["board_test.cc"],
    deps = [":board"],
)

cc_library(
    name = "rig",
    testonly = True,
    hdrs = ["rig.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":board",
        "//bench/measure",
    ],
)
