"""`--for` without Mesa's compiler, which tests/portable has."""

import json

from own_kernel import OwnKernelTest, argument, launch, table
from stand_in import StandInTest

COPY = "out[get_global_id(0)] = in[get_global_id(0)];"


class Limits(OwnKernelTest):
    def setUp(self):
        super().setUp()
        self.env["MALIBENCH_BOARD_BINARIES"] = str(self.folder)

    def kernel(self, body=COPY, space="global const", count=1024, top="", **keys):
        self.write_whole(
            f"kernel void k({space} float* in, global float* out) {{\n{body}\n}}",
            top,
            argument("in", count=count),
            argument("out", count=1024, output=True, tolerance=1e-3, expect="in[i]"),
            launch("k", 1024, "in out", **keys),
        )

    def on(self, board, code=0, command="compile"):
        self.result = json.loads(
            self.malibench(command, "--manifest=k.toml", "--for", board, "--json", code=code)
        )
        return self.result["for"]

    def assert_breaks(self, board, saying, spared=None):
        (broken,) = self.on(board, code=1)["broken_limits"]
        self.assertRegex(broken, saying)
        if spared:
            self.assertEqual(self.on(spared)["broken_limits"], [])

    def test_the_group(self):
        self.kernel(local=[512])
        self.assert_breaks("xu4", "'local' is 512, and a T628 allows 256", spared="rk3588")
        self.assert_breaks("Mali-G52", "allows 384")
        self.kernel(local=[100])
        self.assert_breaks("xu4", "does not divide")
        self.kernel(local=[100], options="-cl-std=CL2.0")
        self.assert_breaks("rk3399", "asks for OpenCL C 2.0, and a T860 has 1.2", spared="n2")

    def test_local_memory(self):
        body = "local float tile[{}]; tile[get_local_id(0)] = in[get_global_id(0)]; barrier(CLK_LOCAL_MEM_FENCE); out[get_global_id(0)] = tile[get_local_id(0)];"
        self.kernel(body.format(8193), local=[64])
        self.assert_breaks("xu4", "local memory takes 32772 bytes, and a T628 allows 32768 bytes")
        self.env["MALIBENCH_OCLGRIND"] = "absent.so"
        self.assert_breaks("xu4", "local memory takes 32772 bytes")
        self.kernel(body.format(8192), local=[64])
        self.assertEqual(self.on("xu4")["broken_limits"], [])

    def test_constant_memory_and_allocation(self):
        self.kernel(space="constant", count=20000)
        self.assert_breaks("xu4", "constant buffer 'in' takes 78", spared="rk3588")
        self.assertIn("is known to allow only 64", self.on("n2")["doubts"][0])
        self.kernel(count=2**27)
        self.assert_breaks("xu4", "'in' takes 512", spared="rk3588")

    def test_double_counts_only_where_it_is_reached(self):
        self.kernel("const double x = in[get_global_id(0)]; out[get_global_id(0)] = x;")
        self.assert_breaks("rk3588", "a G610 lacks cl_khr_fp64.*k.cl:2", spared="xu4")
        self.kernel(f"#ifdef cl_khr_fp64\nconst double unused = 0;\n#endif\n{COPY}")
        self.assertEqual(self.on("rk3588")["broken_limits"], [])

    def test_images(self):
        for kind, keys, saying in [
            ("image1d_buffer", {"width": 65540}, "number 65540, and a T628 allows 65536"),
            ("image2d", {"width": 64, "height": 2}, "lacks cl_khr_image2d_from_buffer"),
        ]:
            self.write_whole(
                f"kernel void k(read_only {kind}_t in, global int* out) {{ *out = 1; }}",
                argument("data", count=2**17),
                table("argument", name="in", type=kind, same_as="data", format="float", **keys),
                argument("out", "int", count=1, output=True, expect="1"),
                launch("k", 1, "in out"),
            )
            self.assert_breaks("xu4", saying, spared="rk3588")
            self.assertNotIn("formats", str(self.result["for"]["doubts"]))
            self.assertIn("promises only formats of 4", self.on("xu4", code=1)["doubts"][0])

    def test_a_source_that_builds_nowhere_fails_and_one_for_arm_alone_is_not_checked(self):
        self.kernel("out[0] = nothing;")
        self.assert_breaks("xu4", "does not build as OpenCL C: k.cl:2")
        self.kernel("out[0] = arm_get_core_id();")
        self.assertIn("no compiler here has all that it uses", self.on("xu4")["not_checked"][0])

    def test_a_reliance_on_denormals_fails(self):
        self.kernel(
            "volatile float tiny = in[get_global_id(0)] * 0x1p-127f; out[get_global_id(0)] = tiny * 0x1p127f;"
        )
        self.on("xu4", code=1, command="check")
        self.assertIn("right only while denormals are kept", self.result["verdict"][0])
        self.kernel()
        self.on("xu4", command="check")
        self.assertIn("even with denormals flushed", self.result["verdict"][0])
        self.kernel(COPY.replace("= in", "= 2 * in"))
        self.on("xu4", code=1, command="check")
        self.assertIn("fails on this machine", self.result["verdict"][0])

    def test_it_needs_no_device_and_no_tool_and_says_what_it_then_leaves_out(self):
        self.kernel(local=[512])
        self.env.update(MALIBENCH_OPENCL_LIBRARY="absent.so", MALIBENCH_CACHE=str(self.folder))
        self.on("xu4", code=1, command="check")
        self.assertEqual(self.result["oclgrind"]["groups_run"], 2)
        self.env["MALIBENCH_OCLGRIND"] = "absent.so"
        report = self.on("xu4", code=1, command="check")
        self.assertEqual(len(report["broken_limits"]), 1)
        self.assertRegex(
            " | ".join(report["not_checked"]),
            r"^the source of k.* \| its outputs.* \| registers and spills.*'malibench setup'",
        )

    def test_mistaken_commands_are_refused(self):
        self.kernel()
        self.refused("check", "--manifest=k.toml", "--for=xu5", saying="Did you mean 'xu4'?")
        self.refused(
            "check", "--manifest=k.toml", "--for=xu4", "--on=board", saying="only one of them"
        )
        self.refused("check", "--for=xu4", saying="needs a --manifest")
        self.refused("compile", "--budget=5", saying="--budget goes with --for")

    def test_set_up_first_says_what_it_will_fetch(self):
        self.env["MALIBENCH_CACHE"] = str(self.folder / "cache")
        self.assertRegex(self.malibench("setup", "--dry-run"), r"Mesa for arm64.* \d+ MB")
        self.assertFalse((self.folder / "cache").exists())


class SlowDevice(StandInTest, OwnKernelTest):
    def test_the_end_of_the_time_is_not_blamed_on_the_inputs_that_were_running(self):
        self.write()
        self.faults("sluggish")
        self.env["MALIBENCH_OCLGRIND"] = "absent.so"
        self.env["MALIBENCH_BOARD_BINARIES"] = str(self.folder)
        for seconds in (2, 3, 4, 5):
            output = self.malibench("check", "--manifest=k.toml", "--for=xu4", "--timeout", seconds)
            self.assertNotIn("holds only for inputs", " ".join(output.split()))
