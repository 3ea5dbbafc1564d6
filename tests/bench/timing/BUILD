load("//toolchains:rules.bzl", "unit_test")

_DEPS = [
    "//bench/timing",
    "//tests/simulation:rig",
    "//tests/support",
]

unit_test(
    name = "method_test",
    size = "small",
    srcs = ["method_test.cc"],
    deps = _DEPS,
)

# Emulation and sanitizers would take minutes over it, and method_test runs the same code there.
unit_test(
    name = "scoring_test",
    srcs = ["scoring_test.cc"],
    tags = [
        "host",
        "no_sanitizers",
    ],
    deps = _DEPS,
)
