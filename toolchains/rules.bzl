"""The project's C++ rules, and the one place that holds its compiler flags."""

load(":files_alone.bzl", "files_alone")

_COPTS = [
    "-Wall",
    "-Wextra",
    "-Wshadow",
    # Plans and cases name only the fields that they need.
    "-Wno-missing-field-initializers",
    # GCC takes an included source file for a header, and would warn of its private types.
    "-Wno-subobject-linkage",
    "-Wno-unknown-warning-option",
]

def _one_unit(name, srcs):
    """Declares the source file `name`.cc that includes all of `srcs`, and returns it in a list.

    Most of a small file's build time goes on the same few headers. Compiling a folder at once makes
    a first build four times as fast; in return, private names must differ within a folder.
    """
    if not srcs:
        return []
    lines = ["'#include \"{}/{}\"'".format(native.package_name(), src) for src in srcs]
    native.genrule(
        name = name,
        outs = [name + ".cc"],
        cmd = "printf '%s\\n' {} > $@".format(" ".join(lines)),
    )
    return [name + ".cc"]

# Of `srcs`, those that are `hot` loop over much data, and .bazelrc builds them for speed.
def library(name, srcs, hot = [], copts = [], **kwargs):
    others = [src for src in srcs if src not in hot]
    native.cc_library(
        name = name,
        srcs = _one_unit(name + ".unit", others) + _one_unit(name + ".hot", hot),
        textual_hdrs = srcs,
        copts = _COPTS + copts,
        linkstatic = True,
        **kwargs
    )
    if not kwargs.get("testonly"):
        files_alone(name = name + "_alone", srcs = srcs, library = name, tags = ["manual"])

def binary(name, deps = [], **kwargs):
    overrides = select({
        "//toolchains:portable": ["//toolchains:runtime_overrides"],
        "//conditions:default": [],
    })
    native.cc_binary(name = name, copts = _COPTS, deps = deps + overrides, **kwargs)

def unit_test(name, srcs, deps, **kwargs):
    library(
        name = name + "_cases",
        srcs = srcs,
        # Test bodies gain nothing from optimisation, which doubles their build time.
        copts = ["-O0", "-U_FORTIFY_SOURCE"],
        deps = deps + ["@googletest"],
        alwayslink = True,
        testonly = True,
    )
    native.cc_test(name = name, deps = [name + "_cases"], **kwargs)

def embedded_files(name, header, function, files, **kwargs):
    """A library in which `function`, declared in `header`, returns each file's bytes by name."""
    native.genrule(
        name = name + "_source",
        srcs = files,
        outs = [name + ".cc"],
        cmd = "$(location //toolchains:embed.sh) {}/{} {} $(SRCS) > $@".format(
            native.package_name(),
            header,
            function,
        ),
        tools = ["//toolchains:embed.sh"],
    )
    native.cc_library(name = name, srcs = [name + ".cc"], hdrs = [header], linkstatic = True, **kwargs)
