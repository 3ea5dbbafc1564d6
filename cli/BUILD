load("//toolchains:rules.bzl", "binary", "library")

package(default_visibility = ["//:__subpackages__"])

library(
    name = "cli",
    srcs = glob(
        ["*.cc"],
        exclude = ["main.cc"],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//base",
        "//bench/check",
        "//bench/program",
        "//bench/run",
        "//bench/session",
        "//bench/transport",
        "//cli/agent:commands",
        "//model",
        "//report/answers",
        "//report/devices",
        "//report/export",
        "//report/html",
        "//report/portrait",
        "//report/text",
        "@cli11//:headers",
    ],
)

# Only main.cc sees the commit, so that a new one rebuilds next to nothing.
genrule(
    name = "commit",
    outs = ["commit.h"],
    cmd = "sed -n 's/^STABLE_COMMIT \\(.*\\)/#define MALIBENCH_COMMIT \"\\1\"/p' bazel-out/stable-status.txt > $@",
    stamp = 1,
)

binary(
    name = "malibench",
    srcs = [
        "commit.h",
        "main.cc",
    ],
    deps = [":cli"],
)
