load("//toolchains:rules.bzl", "unit_test")

unit_test(
    name = "manifest_test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//base",
        "//kernels/plan",
        "//manifest",
        "//tests/support",
    ],
)
