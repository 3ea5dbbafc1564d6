load("//toolchains:rules.bzl", "unit_test")

unit_test(
    name = "remote_test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//base",
        "//bench/remote",
        "//tests/support",
    ],
)
