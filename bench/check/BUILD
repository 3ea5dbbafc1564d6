load("//toolchains:rules.bzl", "embedded_files", "library")

embedded_files(
    name = "setup_scripts",
    files = ["//toolchains:desk_tool_scripts"],
    function = "SetupScript",
    header = "setup_scripts.h",
)

# `check`, `compile`, `init` and `setup`, which time nothing.
library(
    name = "check",
    srcs = glob(["*.cc"]),
    hdrs = glob(
        ["*.h"],
        exclude = ["setup_scripts.h"],
    ),
    visibility = [
        "//cli:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":setup_scripts",
        "//base",
        "//bench/oclgrind",
        "//bench/session",
        "//bench/transport",
        "//kernels",
        "//kernels/plan",
        "//manifest",
        "//model",
        "//platform/vendors",
    ],
)
