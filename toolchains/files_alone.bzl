"""The check that makes it safe to compile a folder as one unit."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")

def _files_alone_impl(ctx):
    toolchain = find_cpp_toolchain(ctx)
    _, outputs = cc_common.compile(
        name = ctx.label.name,
        actions = ctx.actions,
        cc_toolchain = toolchain,
        feature_configuration = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain),
        srcs = ctx.files.srcs,
        compilation_contexts = [ctx.attr.library[CcInfo].compilation_context],
        # Unoptimised code is quick to make, and keeps a symbol for each private name. A
        # --per_file_copt can overrule -O0, and inlining would then hide functions.
        user_compile_flags = ["-O0", "-fno-inline", "-U_FORTIFY_SOURCE"],
    )
    objects = outputs.pic_objects or outputs.objects
    stamp = ctx.actions.declare_file(ctx.label.name + ".checked")
    ctx.actions.run(
        executable = ctx.executable._compare,
        arguments = [stamp.path, toolchain.nm_executable] + [file.path for file in objects],
        inputs = objects,
        outputs = [stamp],
        mnemonic = "PrivateNames",
        use_default_shell_env = True,
    )
    return DefaultInfo(files = depset([stamp]))

files_alone = rule(
    doc = "Builds only if each source compiles alone, and no two of them define one private name.",
    implementation = _files_alone_impl,
    attrs = {
        "library": attr.label(providers = [CcInfo]),
        "srcs": attr.label_list(allow_files = [".cc"]),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
        "_compare": attr.label(
            default = "//toolchains:private_names.sh",
            allow_single_file = True,
            executable = True,
            cfg = "exec",
        ),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
