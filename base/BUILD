load("//toolchains:rules.bzl", "library")

package(default_visibility = ["//:__subpackages__"])

library(
    name = "base",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    hot = [
        "bytes.cc",
        "cholesky.cc",
    ],
    linkopts = ["-pthread"],
    deps = [
        "//third_party:fmt",
        "@json//:headers",
    ],
)
