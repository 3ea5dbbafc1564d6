load("//toolchains:rules.bzl", "binary", "library")

package(default_visibility = ["//:__subpackages__"])

library(
    name = "commands",
    srcs = ["agent_commands.cc"],
    hdrs = ["agent_commands.h"],
    deps = [
        "//base",
        "//bench/transport",
    ],
)

# All that a board needs of malibench, which builds sooner than the whole.
binary(
    name = "agent",
    srcs = ["main.cc"],
    deps = [":commands"],
)
