load("//toolchains:rules.bzl", "library")

package(default_visibility = ["//:__subpackages__"])

library(
    name = "model",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = ["//base"],
)
