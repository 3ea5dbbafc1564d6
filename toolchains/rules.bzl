"""The project's C++ rules, and the one place that holds its compiler flags."""

_COPTS = [
    "-Wall",
    "-Wextra",
    "-Wshadow",
    # Plans and cases name only the fields that they need.
    "-Wno-missing-field-initializers",
]

def library(name, copts = [], **kwargs):
    native.cc_library(name = name, copts = _COPTS + copts, **kwargs)

def binary(name, **kwargs):
    native.cc_binary(name = name, copts = _COPTS, **kwargs)

def unit_test(name, deps, size = "small", **kwargs):
    # Test bodies gain nothing from optimisation, which doubles their build time.
    native.cc_test(
        name = name,
        srcs = [name + ".cc"],
        copts = _COPTS + ["-O0", "-U_FORTIFY_SOURCE"],
        deps = deps + ["@googletest"],
        size = size,
        **kwargs
    )

def embedded_files(name, header, function, files, **kwargs):
    """A library in which `function`, declared in `header`, returns each file's text by name."""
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
    library(name = name, srcs = [name + ".cc"], hdrs = [header], **kwargs)
