load("//tests/support:python_test.bzl", "python_test")
load("//toolchains:rules.bzl", "binary")
load("//toolchains:targets.bzl", "portable_binary")

package(default_visibility = ["//tests:__subpackages__"])

# One program, built once for each way of reaching OpenCL.
[binary(
    name = name,
    testonly = True,
    srcs = [
        "opencl.h",
        "program.cc",
    ] + libraries,
    defines = ["CL_TARGET_OPENCL_VERSION=120"] + defines,
    linkopts = linkopts + ["-pthread"],
    deps = ["@opencl//:headers"],
) for name, defines, libraries, linkopts in [
    (
        "opens",
        ["OPENS_LIBRARY"],
        [],
        ["-ldl"],
    ),
    (
        "links_loader",
        [],
        [],
        ["-l:libOpenCL.so.1"],
    ),
    (
        "links_mali",
        [],
        ["//tests/stand_in:libmali.so"],
        [],
    ),
]]

[portable_binary(
    name = "opens-" + name,
    testonly = True,
    architecture = name,
    binary = ":opens",
    tags = ["manual"],
) for name in [
    "arm64",
    "armhf",
]]

[python_test(
    name = name,
    size = "large",
    data = [
        ":links_loader",
        ":links_mali",
        ":opens",
        "//docs",
        "//intercept:libmalibench-intercept.so",
        "//tests/stand_in:libmali.so",
    ],
    tags = [
        "host",
        # A sanitized library cannot be loaded into a program that is not.
        "no_sanitizers",
    ],
) for name in [
    "apply_test",
    "capture_test",
    "profile_test",
]]

# These need large packages, so //... leaves them out.
[python_test(
    name = name,
    size = "enormous",
    data = [
        "opencv_filters.py",
        "pyopencl_arrays.py",
        "//docs",
        "//examples",
    ],
    tags = [
        "host",
        "manual",
    ],
) for name in [
    "ffmpeg_test",
    "libraries_test",
]]
