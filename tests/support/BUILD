load("//toolchains:rules.bzl", "library")

package(default_visibility = ["//tests:__subpackages__"])

exports_files(["run_python.sh"])

library(
    name = "support",
    testonly = True,
    srcs = ["support.cc"],
    hdrs = ["support.h"],
    deps = [
        "//base",
        "@googletest",
    ],
)

filegroup(
    name = "python",
    srcs = glob(["*.py"]),
)

sh_binary(
    name = "under_sanitizers",
    srcs = ["under_sanitizers.sh"],
)
