load("//toolchains:rules.bzl", "unit_test")

_DEPS = [
    "//bench/measure",
    "//tests/support",
]

unit_test(
    name = "method_test",
    size = "small",
    srcs = ["method_test.cc"],
    deps = _DEPS,
)

unit_test(
    name = "kernels_test",
    size = "enormous",
    srcs = ["kernels_test.cc"],
    tags = ["host"],
    deps = _DEPS,
)

sh_test(
    name = "oclgrind_test",
    size = "enormous",
    srcs = ["oclgrind_test.sh"],
    data = [":kernels_test"],
    tags = [
        "host",
        "no_sanitizers",
    ],
)
