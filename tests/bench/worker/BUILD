load("//toolchains:rules.bzl", "unit_test")

_DEPS = [
    "//bench/worker",
    "//tests/support",
]

unit_test(
    name = "parts_test",
    size = "small",
    srcs = [
        "group_sample_test.cc",
        "parts_test.cc",
    ],
    deps = _DEPS,
)

unit_test(
    name = "kernels_test",
    size = "enormous",
    srcs = [
        "kernels_test.cc",
        "stepped_test.cc",
        "test_device.h",
    ],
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
