filegroup(
    name = "examples",
    srcs = glob([
        "*.cl",
        "*.py",
        "*.toml",
    ]),
    visibility = ["//:__subpackages__"],
)
