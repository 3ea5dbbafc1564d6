filegroup(
    name = "docs",
    srcs = glob(
        ["**"],
        exclude = ["BUILD"],
    ),
    visibility = ["//:__subpackages__"],
)
