load("//toolchains:targets.bzl", "TARGETS", "portable_binary")

# What //:board uploads. They have the names of the whole binaries, for which they stand in.
[portable_binary(
    name = "malibench-" + name,
    architecture = name,
    binary = "//cli/agent",
    tags = ["manual"],
    visibility = ["//tests:__subpackages__"],
) for name in TARGETS]
