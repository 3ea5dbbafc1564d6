load("//toolchains:rules.bzl", "embedded_files", "library")

embedded_files(
    name = "model_files",
    files = ["migrations/release_0_1.json"],
    function = "ModelFile",
    header = "migrations/model_files.h",
)

library(
    name = "model",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(
        ["**/*.h"],
        exclude = ["migrations/model_files.h"],
    ),
    visibility = ["//:__subpackages__"],
    deps = [
        ":model_files",
        "//base",
    ],
)
