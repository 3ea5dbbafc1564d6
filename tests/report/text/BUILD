load("//toolchains:rules.bzl", "unit_test")

unit_test(
    name = "text_test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//report/text",
        "//tests/support",
    ],
)
