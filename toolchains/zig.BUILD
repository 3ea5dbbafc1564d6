load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")
load("@malibench//toolchains:targets.bzl", "TARGETS")

filegroup(
    name = "tools",
    srcs = ["ar"] + glob(["*-c++"]),
)

filegroup(
    name = "licences",
    srcs = glob(["*.txt"]),
    visibility = ["//visibility:public"],
)

[cc_toolchain_config(
    name = name + "_config",
    abi_libc_version = "2.17",
    abi_version = "gnu",
    compile_flags = [
        "-g0",
        # zig turns this on by itself in unoptimised code.
        "-fno-sanitize=undefined",
    ],
    compiler = "clang",
    cpu = name,
    cxx_builtin_include_directories = ["%ZIG_HOME%"],
    host_system_name = "local",
    link_flags = [
        "-s",
        "-Os",  # For the C++ runtime, which zig builds when it links.
        "-Wl,--gc-sections",
    ],
    opt_compile_flags = [
        # A portable binary is sent to each board.
        "-Oz",
        "-Xclang",
        "-fmerge-functions",
        "-fomit-frame-pointer",
        "-fno-asynchronous-unwind-tables",
        "-fno-rtti",
        "-fvisibility-inlines-hidden",
        "-D_LIBCPP_ABI_OPTIMIZED_FUNCTION",  # A std::function with no vtable.
        "-DNDEBUG",
        "-ffunction-sections",
        "-fdata-sections",
    ],
    target_libc = "glibc",
    target_system_name = target.triple,
    tool_paths = {
        "ar": "ar",
        "gcc": name + "-c++",
    } | {unused: "/bin/false" for unused in [
        "cpp",
        "dwp",
        "gcov",
        "ld",
        "llvm-cov",
        "nm",
        "objcopy",
        "objdump",
        "strip",
    ]},
    toolchain_identifier = "zig-" + name,
) for name, target in TARGETS.items()]

[cc_toolchain(
    name = name,
    all_files = ":tools",
    ar_files = ":tools",
    compiler_files = ":tools",
    dwp_files = ":tools",
    linker_files = ":tools",
    objcopy_files = ":tools",
    strip_files = ":tools",
    supports_param_files = False,
    toolchain_config = name + "_config",
    visibility = ["//visibility:public"],
) for name in TARGETS]
