load("//toolchains:rules.bzl", "unit_test")

unit_test(
    name = "explorer_test",
    srcs = ["explorer_test.cc"],
    deps = [
        "//bench/search",
        "//tests/support",
    ],
)
