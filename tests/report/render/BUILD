load("//toolchains:rules.bzl", "unit_test")

unit_test(
    name = "render_test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//report/render",
        "//tests/support",
    ],
)
