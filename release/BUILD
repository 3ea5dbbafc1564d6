load("//toolchains:targets.bzl", "TARGETS", "portable_binary")

package(default_visibility = ["//:__subpackages__"])

# tests/portable checks this against `malibench --version`.
VERSION = "0.3.0"

[portable_binary(
    name = "malibench-" + name,
    architecture = name,
    binary = "//cli:malibench",
    tags = ["manual"],
) for name in TARGETS]

filegroup(
    name = "binaries",
    srcs = ["malibench-" + name for name in TARGETS],
    tags = ["manual"],
)

genrule(
    name = "dist",
    srcs = [
        "install.sh",
        ":binaries",
        "//:CHANGELOG.md",
        "//:LICENSE",
        "//:README.md",
        "//docs",
        "//examples",
        "//kernels:cl",
        "@licences//:files",
        "@zig//:licences",
    ],
    outs = ["malibench-{}.tar.gz".format(VERSION)],
    cmd = "$(location pack.sh) $@ $(SRCS)",
    tags = ["manual"],
    tools = ["pack.sh"],
)

sh_binary(
    name = "install",
    srcs = ["install_from_checkout.sh"],
    data = [":dist"],
    tags = ["manual"],
)

sh_binary(
    name = "board",
    srcs = ["board.sh"],
    data = [
        "build_for_board.sh",
        "//cli:malibench",
    ],
    tags = ["manual"],
)
