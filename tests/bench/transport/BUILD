load("//toolchains:rules.bzl", "unit_test")

unit_test(
    name = "transport_test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//base",
        "//bench/transport",
        "//tests/support",
    ],
)
