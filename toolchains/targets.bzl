"""The portable binaries: one for each kind of machine, all built with zig's clang."""

# Old XU4 images have glibc 2.19, and zig can link against 2.17.
TARGETS = {
    "armhf": struct(cpu = "armv7", triple = "arm-linux-gnueabihf.2.17", mcpu = "cortex_a7"),
    "arm64": struct(cpu = "aarch64", triple = "aarch64-linux-gnu.2.17", mcpu = "cortex_a53"),
    "x86_64": struct(cpu = "x86_64", triple = "x86_64-linux-gnu.2.17", mcpu = "baseline"),
}

def _for_platform_impl(_settings, attr):
    return {
        "//command_line_option:platforms": ["//toolchains:" + attr.architecture],
        "//command_line_option:platform_suffix": attr.architecture,
    }

_for_platform = transition(
    implementation = _for_platform_impl,
    inputs = [],
    outputs = ["//command_line_option:platforms", "//command_line_option:platform_suffix"],
)

def _portable_binary_impl(ctx):
    copy = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = copy, target_file = ctx.executable.binary, is_executable = True)
    return DefaultInfo(files = depset([copy]))

portable_binary = rule(
    doc = "A binary built for one of TARGETS, whatever the rest of the build is for.",
    implementation = _portable_binary_impl,
    attrs = {
        "architecture": attr.string(values = TARGETS.keys()),
        "binary": attr.label(cfg = _for_platform, executable = True),
    },
)
