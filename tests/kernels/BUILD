load("//toolchains:rules.bzl", "unit_test")

unit_test(
    name = "kernels_test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//kernels",
        "//tests/support",
    ],
)
