load("//toolchains:rules.bzl", "library")

# Turns a user's manifest into an ordinary case.
library(
    name = "manifest",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    hot = [
        "data/contents.cc",
        "data/data_file.cc",
        "data/expected.cc",
        "data/random_contents.cc",
        "expression/column_evaluator.cc",
        "expression/expression.cc",
        "expression/number.cc",
        "expression/operations.cc",
        "formula.cc",
    ],
    visibility = [
        "//bench/check:__pkg__",
        "//bench/oclgrind:__pkg__",
        "//bench/program:__pkg__",
        "//bench/run:__pkg__",
        "//bench/worker:__pkg__",
        "//kernels:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//kernels/plan",
        "//model",
        "@toml//:headers",
    ],
)
