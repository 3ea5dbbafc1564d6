workspace(name = "malibench")

load("//third_party:repositories.bzl", "dependencies")
load("//toolchains:zig.bzl", "zig")

dependencies()

zig(name = "zig")

register_toolchains(
    "//toolchains:armhf_toolchain",
    "//toolchains:arm64_toolchain",
    "//toolchains:x86_64_toolchain",
)
