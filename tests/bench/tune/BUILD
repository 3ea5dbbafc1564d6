load("//toolchains:rules.bzl", "library", "unit_test")

library(
    name = "recording",
    srcs = ["recording.cc"],
    hdrs = ["recording.h"],
    visibility = ["//tests:__pkg__"],
    deps = [
        "//base",
        "//bench/tune",
    ],
)

unit_test(
    name = "tune_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":recording",
        "//tests/support",
    ],
)
