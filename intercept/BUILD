load("//toolchains:rules.bzl", "binary", "embedded_files", "library")

# What the library and malibench pass to each other.
library(
    name = "records",
    srcs = ["records.cc"],
    hdrs = ["records.h"],
    visibility = [
        "//bench:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = ["//base"],
)

library(
    name = "intercept",
    srcs = glob(
        ["*.cc"],
        exclude = ["records.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = [
            "library_file.h",
            "records.h",
        ],
    ),
    # dlsym must end in a jump, whatever the rest of the build asks for.
    copts = [
        "-O2",
        "-fno-sanitize=all",
    ],
    deps = [
        ":records",
        "//base",
        "@opencl//:headers",
    ],
    alwayslink = True,
)

binary(
    name = "libmalibench-intercept.so",
    features = ["-default_link_libs"],
    linkopts = [
        "-Wl,--version-script=$(location exports.lds)",
        "-ldl",
        "-s",
    ] + select({
        "//toolchains:portable": [],
        # A program may bring a C++ runtime of its own, which ours must not displace.
        "//conditions:default": [
            "-Wl,--push-state,-Bstatic",
            "-lstdc++",
            "-Wl,--pop-state",
            "-static-libgcc",
            "-lm",
        ],
    }),
    linkshared = True,
    visibility = ["//tests:__subpackages__"],
    deps = [
        "exports.lds",
        ":intercept",
    ],
)

# Each malibench carries the library for its own architecture.
embedded_files(
    name = "library_file",
    files = [":libmalibench-intercept.so"],
    function = "InterceptFile",
    header = "library_file.h",
    visibility = ["//bench/transport:__pkg__"],
)
