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
