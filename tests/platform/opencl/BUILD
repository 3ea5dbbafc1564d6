load("//toolchains:rules.bzl", "unit_test")

unit_test(
    name = "opencl_test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//platform/opencl",
        "//platform/vendors",
        "//tests/support",
    ],
)
