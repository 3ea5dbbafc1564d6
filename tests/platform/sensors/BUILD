load("//toolchains:rules.bzl", "unit_test")

unit_test(
    name = "sensors_test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//platform/sensors",
        "//platform/vendors",
        "//tests/support",
    ],
)
