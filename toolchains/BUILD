load(":targets.bzl", "TARGETS")

package(default_visibility = ["//:__subpackages__"])

exports_files([
    "embed.sh",
    "private_names.sh",
])

filegroup(
    name = "setup",
    srcs = glob(["setup/*.sh"]),
)

filegroup(
    name = "desk_tool_scripts",
    srcs = [
        "setup/common.sh",
        "setup/packages.sh",
        "setup/roots.sh",
    ],
)

# Without this, the host's own compiler builds: sanitizers need it, and a first run needs no zig.
constraint_setting(name = "runtime")

constraint_value(
    name = "portable",
    constraint_setting = ":runtime",
)

[platform(
    name = name,
    constraint_values = [
        ":portable",
        "@platforms//cpu:" + target.cpu,
        "@platforms//os:linux",
    ],
) for name, target in TARGETS.items()]

[toolchain(
    name = name + "_toolchain",
    tags = ["manual"],
    target_compatible_with = [
        ":portable",
        "@platforms//cpu:" + target.cpu,
    ],
    toolchain = "@zig//:" + name,
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
) for name, target in TARGETS.items()]

cc_library(
    name = "runtime_overrides",
    srcs = ["runtime_overrides.cc"],
    linkstatic = True,
    tags = ["manual"],
    alwayslink = True,
)

sh_binary(
    name = "emulate",
    srcs = ["emulate.sh"],
)
