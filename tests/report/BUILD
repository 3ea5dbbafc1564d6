load("//toolchains:rules.bzl", "unit_test")

unit_test(
    name = "analysis_test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//kernels",
        "//report/answers",
        "//report/devices",
        "//report/portrait",
        "//report/regression",
        "//tests/simulation:board",
        "//tests/support",
    ],
)
