load("//toolchains:rules.bzl", "unit_test")

unit_test(
    name = "base_test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//base",
        "//tests/support",
    ],
)
