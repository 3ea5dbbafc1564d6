load("//toolchains:rules.bzl", "unit_test")

unit_test(
    name = "model_test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//model",
        "//tests/support",
    ],
)
