load("//toolchains:rules.bzl", "embedded_files", "library")

embedded_files(
    name = "page_files",
    files = glob(
        ["page/*"],
        exclude = ["page/types.js"],
    ) + ["@chartjs//:files"],
    function = "PageFile",
    header = "page_files.h",
)

library(
    name = "html",
    srcs = glob(["*.cc"]),
    hdrs = glob(
        ["*.h"],
        exclude = ["page_files.h"],
    ),
    visibility = [
        "//cli:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":page_files",
        "//base",
        "//model",
        "//report/answers",
        "//report/devices",
        "//report/portrait",
        "//report/regression",
        "//report/text",
    ],
)
