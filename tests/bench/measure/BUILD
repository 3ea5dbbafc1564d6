load("//toolchains:rules.bzl", "unit_test")

_DEPS = [
    "//bench/measure",
    "//tests/support",
]

unit_test(
    name = "method_test",
    size = "small",
    srcs = [
        "method_test.cc",
        "parts_test.cc",
    ],
    deps = _DEPS + ["//tests/simulation:rig"],
)

# Emulation and sanitizers would take minutes over it, and method_test runs the same code there.
unit_test(
    name = "scoring_test",
    srcs = ["scoring_test.cc"],
    tags = [
        "host",
        "no_sanitizers",
    ],
    deps = _DEPS + ["//tests/simulation:rig"],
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
