load("//toolchains:rules.bzl", "library", "unit_test")

library(
    name = "board",
    testonly = True,
    srcs = ["board.cc"],
    hdrs = [
        "board.h",
        "caches.h",
    ],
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
        "//bench/timing",
    ],
)

# Emulation and sanitizers would take minutes over it.
unit_test(
    name = "conclusions_test",
    srcs = [
        "endurance_test.cc",
        "portrait_test.cc",
    ],
    tags = [
        "host",
        "no_sanitizers",
    ],
    deps = [
        ":board",
        ":rig",
        "//report/answers",
        "//report/portrait",
        "//tests/support",
    ],
)
