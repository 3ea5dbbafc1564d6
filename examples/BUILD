filegroup(
    name = "examples",
    srcs = glob([
        "*.cl",
        "*.toml",
    ]),
    visibility = ["//:__subpackages__"],
)
