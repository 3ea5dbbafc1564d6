load("//toolchains:rules.bzl", "library", "unit_test")

library(
    name = "recording",
    srcs = ["recording.cc"],
    hdrs = ["recording.h"],
    visibility = ["//tests:__pkg__"],
    deps = [
        "//base",
        "//bench/search",
    ],
)

unit_test(
    name = "search_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":recording",
        "//tests/support",
    ],
)
