"""A user's own kernel: describing it, and what its check lets through."""

import json
import re

import jsonschema
import numpy as np
from own_kernel import EXAMPLES, SMALL_EXAMPLES, TWICE, OwnKernelTest, kernel
from product import RUNFILES, write_tree
from stand_in import StandInTest

REFERENCE = '[reference]\nsource = "plain.cl"\nkernel = "plain"'


class Mistakes(OwnKernelTest):
    def assert_points_at(self, text, saying, *arguments):
        """The message must name the manifest's first line that holds `text`."""
        lines = (self.folder / "k.toml").read_text().splitlines()
        line = next(number for number, one in enumerate(lines, 1) if text in one)
        self.refused("run", "--manifest", "k.toml", *arguments, saying=saying)
        self.assertIn(f"k.toml:{line}: ", self.errors)
        self.assertFalse(list(self.folder.glob("malibench-results/*")))

    def test_those_of_the_manifest_alone_need_no_device(self):
        self.env["MALIBENCH_OPENCL_LIBRARY"] = "/nowhere.so"
        values = "[parameters]\nP = [1, 2]"
        for changes, text, saying in [
            ({"output": "tolerence = 1e-5"}, "tolerence", "Did you mean 'tolerance'?"),
            ({"top": "locl = [8]"}, "locl", "Did you mean 'local'?"),
            ({"top": "bytes = 8 * N"}, "bytes", "this is not TOML"),
            ({"top": 'bytes = "8 * M"'}, "bytes", "'M' is not known"),
            ({"top": 'require = ["P > 2"]', "tables": values}, "require", "rules out the last"),
            ({"top": 'flops = "P"', "tables": values}, "flops", "the same work"),
            ({"output": 'expect = "in[i + 1]"'}, "expect", "in[256] is outside"),
            ({"edits": [("N = 256", "N = 0")]}, "count", "'count' comes to 0"),
            ({"edits": [("N = 256", "N = 1e10")]}, "count", "the limit is"),
            ({"edits": [('"k.cl"', '"absent.cl"')]}, "absent", "there is no file"),
            (
                {"edits": [('"int"\nvalue = "N"', '"struct"\nfields = [1]')]},
                "fields",
                "not a field",
            ),
            ({"tables": values, "body": "\n#define P 1\n"}, "source", "Put #ifndef P and #endif"),
            ({"edits": [('value = "N"', "value = 0.5")]}, "value", "does not fit"),
            ({"edits": [('name = "out"', "name = 'in'")]}, "'in'", "gathered input and an output"),
        ]:
            with self.subTest(saying):
                self.write(**changes)
                self.assert_points_at(text, saying)
        self.write()
        self.refused("list", "--manifest", "k.toml", "--set", "M=1", saying="no size or parameter")

    def test_an_argument_must_match_the_kernels(self):
        for old, new, saying in [
            ("int n)", "int n, int m)", "takes 4 arguments"),
            ("global const float* in", "global const int* in", 'Write type = "int"'),
            ("global const float* in", "local float* in", "write local = true"),
            ("int n)", "float n)", 'Write type = "float"'),
            ("void twice", "void thrice", "there is no kernel 'twice'"),
        ]:
            with self.subTest(saying):
                self.write(edits=[(old, new)])
                self.refused("run", "--manifest", "k.toml", saying=saying)
                self.assertRegex(self.errors, r"k\.toml:\d+: ")

    def test_arrays_that_cannot_fit_are_refused(self):
        self.write()
        write_tree(self.folder, {"root/proc/meminfo": "MemTotal: 65536 kB\n"})
        self.env["MALIBENCH_SYSROOT"] = str(self.folder / "root")
        self.assert_points_at("[[argument]]", "do not fit", "--set", "N=1 << 24")

    def test_a_build_error_has_the_users_own_file_and_line(self):
        self.write(edits=[("kernel void", '#include "inc/a.h"\nkernel void'), (TWICE, "oops;")])
        write_tree(self.folder, {"inc/a.h": '#include "b.h"\n', "inc/b.h": "\n\nno_type x;\n"})
        self.assert_fault("failed", r"(?s)inc/b\.h:3:.*k\.cl:4:.*oops")

    def test_a_space_of_a_million_million_is_never_listed(self):
        axes = "\n".join(f"P{i} = {list(range(10))}" for i in range(12))
        self.write(top='require = ["P0 + P11 == 17"]', tables="[parameters]\n" + axes)
        row = self.own("tune", "--budget", "2")
        self.assertEqual((len(row["trials"]), row["search"]["combinations"]), (2, 1e12))
        self.assertEqual(row["config"]["P0"] + row["config"]["P11"], 17)


class Checking(OwnKernelTest):
    def with_reference(self, body, plain, output=""):
        self.write(body, output, tables=REFERENCE)
        write_tree(self.folder, {"plain.cl": kernel(plain, "plain")})

    def test_the_result_says_what_it_was_held_to(self):
        self.write(top='bytes = "8 * N"\nflops = "N"')
        row = self.own("run")
        self.assertEqual(
            (row["name"], row["check"], row["bytes"]), ("user/twice", "expected", 2048)
        )
        self.assertEqual([trial["status"] for trial in row["trials"]], ["measured"])
        self.assertAlmostEqual(row["bytes_per_second"] / row["flops_per_second"], 8)
        self.write(output="")
        self.assertEqual(self.own("run")["check"], "consistent")
        self.assertIn("weakest", self.output)

    def test_no_tolerance_lets_through_a_nan_an_infinity_or_a_gap(self):
        for body, saying in [
            ("out[i] = i == 7 ? NAN : 0;", r"out\[7\] is -?nan"),
            ("out[i] = i == 7 ? INFINITY : 0;", r"out\[7\] is inf"),
            ("if (i != 7) out[i] = 0;", r"out\[7\] was never written"),
        ]:
            for tolerance in ("1e-5", "1e30"):
                self.write(body, f"expect = 0\ntolerance = {tolerance}")
                self.assert_fault("wrong_result", saying)

    def test_the_wrong_rows_of_a_grid_are_named(self):
        grid = [
            ('["N"]', "[32, 8]"),
            ("i = get_global_id(0)", "y = get_global_id(1), i = 32 * y + get_global_id(0)"),
        ]
        for wrong, rows in [
            ("i == 70", "row 2"),
            ("y > 4", "the rows 5 to 7"),
            ("y % 2 == 1", "the odd rows 1 to 7"),
        ]:
            self.write(f"out[i] = 2 * in[i] + ({wrong});", edits=grid)
            self.assert_fault("wrong_result", rf"seen as 8 rows, within {rows}\)")

    def test_check_shows_the_compilers_warnings_each_time(self):
        self.write("\n#warning mind the gap\n" + TWICE)
        for _ in range(2):
            printed = self.malibench("check", "--manifest", "k.toml")
            self.assertRegex(printed, r"compiler's warnings\n.*k\.cl:4.*mind the gap")

    def test_a_byte_may_equal_the_poison_and_must_still_be_written(self):
        as_bytes = [("float", "uchar")]
        self.write("out[i] = 0xa5;", "expect = 0xa5", edits=as_bytes)
        self.assertEqual(self.own("run")["check"], "expected")
        self.write("if (i != 7) out[i] = 0xa5;", "expect = 0xa5", edits=as_bytes)
        self.assert_fault("wrong_result", r"out\[7\] was never written")

    def test_what_the_reference_leaves_alone_must_be_left_alone(self):
        inner = "if (i > 0) " + TWICE
        self.with_reference(inner, inner, "tolerance = 1e-3")
        self.assertEqual(self.own("run")["check"], "reference")
        self.with_reference("out[i] = i > 0 ? 2 * in[i] : 0;", inner, "tolerance = 1e-3")
        self.assert_fault("wrong_result", r"out\[0\] is 0, but should be left untouched")
        self.write(inner, 'expect = "2 * in[i] + 0 * in[i - 1]"\nwritten = "i > 0"')
        self.assertEqual(self.own("run")["check"], "expected")

    def test_a_reference_that_proves_nothing_is_refused(self):
        for body, saying in [
            ("", "does nothing would pass"),
            ("out[i] = NAN;", "could match by accident"),
            ("out[i] += in[i];", "give the output a 'fill'"),
        ]:
            self.with_reference(body, body)
            self.assert_fault("failed", saying)

    def test_stray_writes_and_changed_inputs_are_caught(self):
        for more, saying in [
            ("out[n] = 1;", r"out\[256\] was written, outside"),
            ("((global float*)in)[-1] = 1;", r"in\[-1\] was written, outside"),
            ("if (i == 3) ((global float*)in)[3] = 9;", r"the input in\[3\] was changed"),
        ]:
            self.write(TWICE + more)
            self.assert_fault("wrong_result", saying)

    def test_data_updated_in_place_start_afresh_for_each_launch(self):
        # A launch that meets drifted data spoils the input, which the check then finds.
        body = "if (out[i] != 1) ((global float*)in)[i] = 9; out[i] *= 3;"
        self.write(body, "fill = 1\nexpect = 3")
        self.assertEqual(self.own("run")["iterations"], 3)

    def test_data_come_from_raw_and_npy_files(self):
        data = np.arange(256, dtype=np.float32).reshape(16, 16)
        np.save(self.folder / "in.npy", data.astype(">f4"))
        (2 * data).tofile(self.folder / "out.raw")
        from_file = [('name = "in"', 'name = "in"\nfile = "in.npy"')]
        self.write(output='expect_file = "out.raw"', edits=from_file)
        self.assertEqual(self.own("run")["check"], "expected")
        np.save(self.folder / "in.npy", data.astype(np.float64))
        self.refused("run", "--manifest", "k.toml", saying="astype(numpy.float32)")
        np.savetxt(self.folder / "out.raw", 2 * data, header="twice the data")
        self.write(output='expect_file = "out.raw"')
        self.refused("run", "--manifest", "k.toml", saying="numbers as text")

    def test_every_type_and_kind_of_argument_arrives(self):
        types = [sign + name for name in ("char", "short", "int", "long") for sign in ("", "u")]
        types += ["float", "double"]
        parameters = [f"global {name}* o_{name}" for name in [*types, "half"]]
        body = "".join(f"o_{name}[k] = k * v.z + s[0];" for name in types)
        source = kernel(
            "s[0] = 1; const int k = i - 5 + 4 * get_global_id(2);"
            f"{body} vstore_half(k * v.z + 1, k, o_half);",
            "every",
            ", ".join([*parameters, "float3 v", "local int* s"]),
        )
        manifest = 'source = "k.cl"\nkernel = "every"\nglobal = [4, 1, 3]\noffset = [5, 0, 0]\n'
        for name in [*types, "half"]:
            manifest += f'[[argument]]\ntype = "{name}"\ncount = 12\noutput = true\n'
            manifest += 'expect = "3 * i + 1"\n'
        manifest += '[[argument]]\ntype = "float3"\nvalue = [1, 2, 3]\n'
        manifest += '[[argument]]\ntype = "int"\nlocal = true\ncount = 1\n'
        write_tree(self.folder, {"k.toml": manifest, "k.cl": source})
        self.assertEqual(self.own("run")["launch"]["global_offset"], [5, 0, 0])


class Starting(OwnKernelTest):
    def test_the_manifest_that_init_prints_runs_as_it_is(self):
        self.write()
        write_tree(self.folder, {"k.toml": self.malibench("init", "k.cl")})
        self.assertEqual(self.own("run", "--set", "N=256")["name"], "user/twice/N:256")
        self.refused("init", EXAMPLES / "blur.cl", saying="blur, plain_blur. Choose one")
        write_tree(
            self.folder, {"k.toml": self.malibench("init", EXAMPLES / "blur.cl", "--entry", "blur")}
        )
        self.assertEqual(self.own("run", "--set", "W=16", "--set", "H=8")["check"], "consistent")

    def test_a_struct_is_drafted_and_arrives_with_its_padding(self):
        source = "typedef struct { char a; long n; short b[2], c; float3 v; uchar z; } job;\n"
        body = "out[i] = j.a + j.n + j.b[0] + j.b[1] + j.c + (j.v.z == 1.75f) + j.z;"
        write_tree(self.folder, {"k.cl": source + kernel(body, "k", "job j, global int* out")})
        draft = self.malibench("init", "k.cl").replace('# expect = "..."', 'expect = "N + 6"')
        write_tree(self.folder, {"k.toml": draft})
        self.assertEqual(self.own("run", "--set", "N=256")["check"], "expected")

    def test_init_names_a_header_that_it_cannot_find(self):
        write_tree(self.folder, {"k.cl": '#include "common.h"\n' + kernel(TWICE)})
        self.assertIn("TODO: common.h was not found", self.malibench("init", "k.cl"))

    def test_init_asks_the_driver_about_arguments_that_macros_hide(self):
        source = "#define PAIR global const T* in, global T* out\n" + kernel(TWICE, "k", "PAIR")
        write_tree(self.folder, {"k.cl": source})
        self.refused("init", "k.cl", saying="Define its macros with --options")
        printed = self.malibench("init", "k.cl", "--options=-DT=short")
        self.assertEqual(re.findall(r'^type = "(\w+)"', printed, re.MULTILINE), ["short"] * 2)

    def test_the_examples_run_and_their_files_follow_the_schema(self):
        self.run_the_examples()
        self.own(
            "tune", "--budget", 3, *SMALL_EXAMPLES["matmul"], manifest=EXAMPLES / "matmul.toml"
        )
        schema = json.loads((RUNFILES / "docs/results.schema.json").read_text())
        jsonschema.validate(self.results.json, schema)


class OnAStandIn(OwnKernelTest, StandInTest):
    def test_the_examples_run(self):
        self.run_the_examples()

    def test_a_launch_is_never_sliced_or_shrunk_and_a_long_one_is_warned_of(self):
        self.simulate("steady", costs={"twice": 6000})
        self.write("out[i] = get_group_id(0);", 'expect = "i / 64"', "local = [64]")
        self.assertIn("time-out", self.own("run")["warnings"][0])
        self.faults("refuse-54")
        self.assertEqual(self.own("run", code=2)["status"], "unsupported")

    def test_check_shows_printf_through_the_callback_and_blames_the_optimiser(self):
        self.write('if (i == 5) printf("at %d\\n", i);' + TWICE)
        self.assertRegex(self.malibench("check", "--manifest", "k.toml"), "(?s)at 5.*matches")
        self.faults("miscompile")
        self.write(
            "const int y = i; if (y % 2 == 0) out[i] = 0; else out[i] = 1;", 'expect = "i % 2"'
        )
        printed = self.malibench("check", "--manifest", "k.toml", code=1)
        self.assertRegex(printed, r"(?s)unoptimised: passed.*out\[2\] is 1.*driver's optimiser")
        self.faults()
        # With these two it has limits beside it, which must not be checked in its place.
        self.write("out[i] = in[i];", top='bytes = "8 * N"\nflops = "N"')
        self.assertIn("suspect the kernel", self.malibench("check", "--manifest", "k.toml", code=1))
