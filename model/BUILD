load("//toolchains:rules.bzl", "embedded_files", "library")

embedded_files(
    name = "model_files",
    files = ["release_0_1.json"],
    function = "ModelFile",
    header = "model_files.h",
)

library(
    name = "model",
    srcs = glob(["*.cc"]),
    hdrs = glob(
        ["*.h"],
        exclude = ["model_files.h"],
    ),
    visibility = ["//:__subpackages__"],
    deps = [
        ":model_files",
        "//base",
    ],
)
