"""C++ toolchains around the zig that ./bazelw installs."""

load(":targets.bzl", "TARGETS")

_TOOL = """#!/bin/sh
export ZIG_GLOBAL_CACHE_DIR='{cache}/scratch/zig' ZIG_LOCAL_CACHE_DIR='{cache}/scratch/zig'
# zig would turn -Oz into -Os, and a later -O3 must still win.
case " $* " in *" -O3 "*) ;; *" -Oz "*) set -- "$@" -Xclang -Oz ;; esac
exec '{home}/bin/zig' {arguments} "$@"
"""

def _zig_impl(ctx):
    cache = ctx.os.environ.get("MALIBENCH_CACHE", "")
    home = ctx.path(cache + "/zig-0.14.1")
    if not home.exists:
        fail("zig is missing. Build with ./bazelw, which installs it.")
    home = home.realpath
    ctx.file("ar", _TOOL.format(cache = cache, home = home, arguments = "ar"))
    for name, target in TARGETS.items():
        arguments = "c++ -target {} -mcpu={}".format(target.triple, target.mcpu)
        ctx.file(name + "-c++", _TOOL.format(cache = cache, home = home, arguments = arguments))

    # The C++ runtime is linked into each binary. conda-forge and the makers lay zig out differently.
    library = home.get_child("lib/zig") if home.get_child("lib/zig").exists else home.get_child("bin/lib")
    for part in ["libcxx", "libcxxabi", "libunwind"]:
        ctx.symlink(library.get_child(part + "/LICENSE.TXT"), "llvm-{}.txt".format(part))
    ctx.template("BUILD", ctx.attr.build_file, {"%ZIG_HOME%": str(home)}, executable = False)

zig = repository_rule(
    implementation = _zig_impl,
    attrs = {"build_file": attr.label(default = "//toolchains:zig.BUILD")},
    environ = ["MALIBENCH_CACHE"],
)
