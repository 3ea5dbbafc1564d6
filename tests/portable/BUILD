load("//tests/support:python_test.bzl", "python_test")
load("//toolchains:rules.bzl", "binary")
load("//toolchains:targets.bzl", "portable_binary")

binary(
    name = "makes_data",
    srcs = ["makes_data.cc"],
    tags = ["manual"],
    deps = ["//kernels"],
)

[portable_binary(
    name = "makes_data-" + name,
    architecture = name,
    binary = ":makes_data",
    tags = ["manual"],
) for name in [
    "arm64",
    "armhf",
]]

# These use the cross-compiled binaries, so //... leaves them out: ./bazelw test //tests/portable
_TESTS = {
    "archive_test": [
        "//release:dist",
        "//release:binaries",
        "//tests/programs:opens",
    ],
    "half_test": [
        "//release:malibench-arm64",
        "//toolchains:emulate",
    ],
    "mali_compiler_test": [
        "//examples",
        "//release:malibench-arm64",
        "//toolchains:emulate",
    ],
    "other_boards_test": [
        "//tests/programs:opens-arm64",
        "//release:malibench-arm64",
        "//release:malibench-armhf",
        "//toolchains:emulate",
    ],
    "panfrost_test": [
        "//release:malibench-arm64",
        "//toolchains:emulate",
    ],
    "remote_test": [
        "//examples",
        "//release:board",
        "//release/agent:malibench-armhf",
        "//tests/programs:opens-armhf",
        "//toolchains:emulate",
    ],
    "vectorised_test": [
        ":makes_data-arm64",
        ":makes_data-armhf",
        "//release:malibench-x86_64",
        "//toolchains:emulate",
    ],
}

[python_test(
    name = name,
    size = "enormous",
    data = data,
    tags = ["manual"],
) for name, data in _TESTS.items()]

test_suite(
    name = "portable",
    tags = ["manual"],
    tests = _TESTS.keys(),
)
