"""Failures reported from real Mali drivers, played by the stand-in."""

import json
import re
import shutil

import stand_in
from product import BRIEF, POCL, Results, wait_until, write_tree

GATHER = "gather/element/bytes:16"  # Few shapes, so it is quick.
BOTH = f"{GATHER}|launch/round-trip"


class Loading(stand_in.StandInTest):
    def devices(self):
        return json.loads(self.malibench("devices", "--json"))

    def test_the_xu4s_two_devices_are_found_without_an_icd_file_even_beside_a_cpu(self):
        shutil.copy(POCL, self.vendors)
        devices = self.devices()
        self.assertEqual([device["type"] for device in devices], ["cpu", "gpu", "gpu"])
        self.assertEqual(
            [(d["name"], d["compute_units"]) for d in devices[1:]],
            [("Mali-T628 stand-in", 4), ("Mali-T628 stand-in", 2)],
        )
        self.assertEqual(self.measure("copy/driver", *BRIEF).own["device"]["compute_units"], 4)

    def test_its_times_never_pass_for_a_malis(self):
        for profile in ("xu4", "g610"):
            self.env["STAND_IN_PROFILE"] = profile
            self.assertIn("stand-in", self.measure("copy/driver", *BRIEF).own["device"]["name"])
            self.assertIn("stand-in", self.output.splitlines()[0])
            self.assertIn("stand-in", self.malibench("export", "out.json").splitlines()[1])

    def test_a_driver_reached_two_ways_is_listed_once(self):
        for name in ("a.icd", "b.icd"):
            shutil.copy(POCL, self.vendors / name)
        self.faults("opencl-1.1")
        self.assertEqual([device["usable"] for device in self.devices()], [True, False, False])

    def test_twins_get_a_file_each_and_are_never_taken_for_one(self):
        self.refused(
            "run",
            "--device",
            "t628",
            saying="0: Mali-T628 stand-in (4 cores) 1: Mali-T628 stand-in #2 (2 cores)",
        )
        self.malibench("--filter", "copy/driver", "--device", "All", "--out", "both", *BRIEF)
        first, second = (self.folder / "both").iterdir()
        self.malibench("compare", first, second, "--gate", code=2)
        self.assertIn("needs one device", self.errors)

    def test_quirks_are_shown_and_can_be_turned_off(self):
        device = self.devices()[0]
        self.assertIn("printf-callback", [quirk["name"] for quirk in device["quirks"]])
        self.assertEqual(
            (device["clock_mhz"], device["properties"]["CL_DEVICE_MAX_CLOCK_FREQUENCY"]), (None, 5)
        )
        self.assertEqual(device["lock_step_width"], 1)
        self.assertNotIn("clock-query", self.malibench("devices", "--quirk", "clock-query=off"))

    def test_no_device_comes_with_what_was_tried_and_the_cure(self):
        self.faults("no-platform")
        self.refused(
            "run", saying="libmali.so: clGetPlatformIDs: CL_PLATFORM_NOT_FOUND_KHR", code=3
        )
        self.assertIn("/dev/mali0 is missing", self.errors)
        write_tree(self.root, {"/sys/class/misc/mali0/dev": ""})
        self.refused("devices", saying="In a container, pass --device /dev/mali0", code=3)
        write_tree(self.root, {"/dev/mali0": ""})
        self.refused("check", saying="does not match the kernel's driver", code=3)
        (self.root / "dev/mali0").chmod(0)
        for fault in ("no-access", "no-name", "no-context"):
            self.faults(fault)
            self.refused("run", saying="Join the video group", code=3)

    def test_an_empty_platform_hides_nothing(self):
        self.faults("first-platform")
        self.assertEqual(len(self.devices()), 2)
        self.faults("first-platform", "no-access")
        self.refused("devices", saying="RUSTICL_ENABLE", code=3)

    def test_a_banner_stays_out_of_the_results(self):
        self.env["STAND_IN_PROFILE"] = "g610"
        printed = self.malibench("--filter", "launch/printf", "--json", *BRIEF)
        self.assertEqual(len(json.loads(printed)["benchmarks"]), 1)
        self.assertIn("arm_release_ver", self.errors)


class Checking(stand_in.StandInTest):
    def failures(self, *arguments):
        report = json.loads(self.malibench("check", "--json", *arguments, code=1))
        self.verdict = " ".join(report["verdict"])
        return {probe["name"] for probe in report["probes"] if probe["status"] == "failed"}

    def test_printf_arrives_by_the_callback(self):
        printed = self.malibench("check")
        self.assertRegex(printed, "printf/hello +passed +arrived by the context's callback")
        self.assertIn("Your own program may print nothing", printed)

    def test_without_the_quirk_printf_is_lost_and_is_not_called_a_miscompile(self):
        failures = self.failures("--quirk", "printf-callback=off")
        self.assertIn("printf/hello", failures)
        self.assertFalse([name for name in failures if "print" not in name])
        self.assertRegex(self.verdict, "^printf fault")

    def test_a_miscompile_is_not_called_a_printf_fault(self):
        self.faults("miscompile")
        self.assertEqual({name.split("/")[2] for name in self.failures()}, {"optimised"})
        self.assertRegex(self.verdict, r"^Miscompile[^.]*\.$")

    def test_a_broken_timer_fails(self):
        self.faults("constant-stamps")
        self.assertEqual(self.failures(), {"timer"})

    def test_other_drivers_get_the_callback_only_if_forced_and_reject_it(self):
        self.env.update(OCL_ICD_VENDORS=POCL, MALIBENCH_OPENCL_LIBRARY="libOpenCL.so.1")
        self.assertRegex(self.malibench("check"), "printf/hello +passed +arrived by stdout")
        self.refused("check", "--quirk", "printf-callback=on", saying="CL_INVALID_PROPERTY", code=3)


class Launching(stand_in.StandInTest):
    def fault_of(self, status):
        """The gather must have this status and no time, and the case after it must still run."""
        results = self.measure(BOTH, *BRIEF, code=1)
        self.assertEqual(list(results.rows), ["launch/round-trip"])
        self.assertEqual(results.missing[GATHER]["status"], status)
        return results.missing[GATHER]["reason"]

    def test_each_kernels_own_group_limit_is_kept(self):
        for name, row in self.measure("copy/width:(8|16)", *BRIEF).rows.items():
            groups = [tried["shape"]["group"] for tried in row["shapes"]]
            self.assertEqual((max(groups), row["warnings"]), (64 if "16" in name else 128, []))

    def test_a_refused_group_is_retried_smaller_and_recorded(self):
        for code in ("-5", "-54"):
            self.faults("refuse" + code)
            row = self.measure(GATHER, *BRIEF).rows[GATHER]
            self.assertEqual(row["shape"]["group"], 32)
            self.assertIn(f"({code})", row["warnings"][0])

    def test_the_limit_on_each_dimension_is_kept(self):
        self.faults("item-limit")
        row = self.measure(GATHER, *BRIEF).rows[GATHER]
        self.assertEqual((row["shape"]["group"], row["warnings"]), (32, []))

    def test_an_error_after_a_clean_enqueue_fails_only_its_case(self):
        self.faults("late-error:gather")
        self.assertIn(
            "was accepted, then failed: CL_INVALID_OPERATION (-59)", self.fault_of("failed")
        )
        self.faults("junk-stamps:gather")
        self.assertIn("clGetEventProfilingInfo: CL_OUT_OF_RESOURCES", self.fault_of("failed"))

    def test_the_build_log_reaches_the_user(self):
        self.rewrite_kernels("unused) in[at]", "unused) no_such_name")
        self.assertRegex(self.fault_of("failed"), "(?s)CL_BUILD_PROGRAM_FAILURE.*no_such_name")

    def test_a_built_in_kernel_that_needs_more_than_it_declares_has_failed(self):
        self.rewrite_kernels("unused) in[at]", "unused) sub_group_reduce_add(in[at])")
        self.assertIn("sub_group_reduce_add", self.fault_of("failed"))
        built = json.loads(self.malibench("compile", "--filter", GATHER, "--json", code=1))
        self.assertEqual({build["status"] for build in built["kernels"]}, {"failed"})

    def test_a_skipped_kernel_or_one_wrong_element_gives_no_time(self):
        self.faults("skip:gather")
        self.assertIn("out[0] was never written", self.fault_of("wrong_result"))
        self.faults()
        self.rewrite_kernels("unused) in[at]", "unused) in[at + (at == 5)]")
        self.assertRegex(self.fault_of("wrong_result"), r"\(2 of \d+ elements wrong.*wrong too")

    def test_a_result_that_is_right_only_unoptimised_stays_wrong(self):
        self.faults("miscompile")
        (row,) = self.measure("even-odd/storage:buffer", *BRIEF, code=1).missing.values()
        self.assertEqual(row["status"], "wrong_result")
        self.assertIn("With -cl-opt-disable it is right", row["reason"])

    def test_a_long_launch_is_cut_up_to_escape_the_watchdog(self):
        self.faults("watchdog")
        long = ["contention:low", "--size", "1MiB", "--benchmark_min_time=1x"]
        self.assertEqual(len(self.measure(*long).rows), 1)
        self.assertEqual(self.measure(*long, "--quirk", "job-timeout=off", code=1).rows, {})

    def test_a_missing_feature_is_unsupported_and_no_failure(self):
        self.faults("no-images")
        (row,) = self.measure("image/copy/storage", *BRIEF).missing.values()
        self.assertEqual(
            (row["status"], row["reason"]), ("unsupported", "the device has no images")
        )

    def test_a_missing_image_format_is_named_and_costs_only_itself(self):
        self.faults("no-half-images")
        results = self.measure("image/copy/format:half4", *BRIEF)
        self.assertCountEqual(results.rows, ["image/copy/format:half4/storage:buffer"])
        (row,) = results.missing.values()
        self.assertEqual(row["status"], "unsupported")
        self.assertIn("CL_RGBA, CL_HALF_FLOAT", row["reason"])

    def test_use_host_ptr_is_not_taken_to_be_coherent_and_a_bare_map_has_no_rate(self):
        rows = self.measure("transfer/map", *BRIEF).rows
        self.assertIn("bytes_per_second", rows["transfer/map/memory:use-host-ptr"])
        self.assertNotIn("bytes_per_second", rows["transfer/map-only"])

    def test_memory_is_budgeted_from_the_host_when_the_driver_offers_it_all(self):
        self.env["STAND_IN_PROFILE"] = "g610"
        write_tree(self.root, {"/proc/meminfo": "MemTotal: 2097152 kB\nMemAvailable: 102400 kB\n"})
        self.refused("--filter", "copy/driver", "--size", "1GiB", saying="--size 50MiB")
        reason = self.measure("copy/driver", code=1).missing["copy/driver"]["reason"]
        self.assertIn("needs 128 MiB of memory, and 100 MiB is available", reason)


class Timing(stand_in.StandInTest):
    def test_bad_timestamps_give_way_to_the_host_clock(self):
        for fault in [
            "constant-stamps",
            "unwritten-stamps",
            "backward-stamps",
            "short-stamps",
            "no-profiling",
        ]:
            self.faults(fault)
            results = self.measure("copy/driver|queued-to-start", *BRIEF)
            row = results.rows["copy/driver"]
            self.assertEqual((row["timer"], row["real_time"]), ("host", row["host_time"]), fault)
            self.assertIn("timed on the host", self.output)
            self.assertEqual(len(results.missing), 1)

    def test_each_interval_has_the_right_name(self):
        self.faults("known-stamps")
        times = {
            name.split(":")[1]: row["real_time"]
            for name, row in self.measure("interval", *BRIEF).rows.items()
        }
        self.assertEqual(
            times,
            {
                "queued-to-submit": 100,
                "submit-to-start": 200,
                "queued-to-start": 300,
                "start-to-end": 400,
            },
        )

    def test_host_time_includes_the_wait(self):
        self.faults("lazy")
        self.assertGreaterEqual(
            self.measure("round-trip", *BRIEF).rows["launch/round-trip"]["real_time"], 20e6
        )

    def test_a_dear_launch_is_not_scaled_up_as_if_it_were_work(self):
        self.faults("lazy")
        self.simulate("steady", costs={"two_way": 2})
        row = self.measure("branch/uniform", *BRIEF, *stand_in.UNSLICED).rows["branch/uniform"]
        self.assertGreaterEqual(row["work"]["run"], 2**16)

    def test_a_launch_too_dear_to_drown_gives_no_time(self):
        self.faults("sluggish")
        results = self.measure("branch/uniform", *BRIEF, *stand_in.UNSLICED, code=2)
        row = results.missing["branch/uniform"]
        self.assertEqual(row["status"], "unsupported")
        self.assertIn("whatever its work", row["reason"])


class Tuning(stand_in.StandInTest):
    def tune(self, cases, *arguments, code=0):
        self.output = self.malibench(
            "tune", "--filter", cases, "--out", "out.json", *BRIEF, *arguments, code=code
        )
        return Results(self.folder / "out.json")

    def groups_that_failed(self, results):
        trials = results.missing["copy/width:4"]["trials"]
        faults = ("wrong_result", "failed")
        return [tried["shape"]["group"] for tried in trials if tried["status"] in faults]

    def test_one_wrong_shape_leaves_a_built_in_case_without_a_time(self):
        self.rewrite_kernels(
            "SOURCE(ELEMENT, in)[slot]);", "SOURCE(ELEMENT, in)[slot ^ (get_local_size(0) == 32)]);"
        )
        results = self.tune("^copy/width:4$", code=1)
        self.assertEqual(results.rows, {})
        self.assertEqual(results.missing["copy/width:4"]["status"], "wrong_result")
        self.assertEqual(self.groups_that_failed(results), [32])

    def test_so_does_one_shape_that_crashes(self):
        self.rewrite_kernels(
            "SOURCE(ELEMENT, in)[slot]);",
            "SOURCE(ELEMENT, in)[slot]); if (get_local_size(0) == 32) *(volatile global int*)8 = 0;",
        )
        results = self.tune("^copy/width:4$", code=1)
        self.assertEqual(results.rows, {})
        self.assertIn("signal 11", results.missing["copy/width:4"]["reason"])
        self.assertEqual(self.groups_that_failed(results), [32])

    def test_a_shape_that_does_not_build_costs_only_itself(self):
        self.faults("narrow")
        row = self.tune("^copy/best$", "--budget", 4).rows["copy/best"]
        self.assertIn("build", [tried.get("cause") for tried in row["trials"]])

    def test_three_cases_that_crash_end_it(self):
        self.faults("crash:copy")
        results = self.tune("^copy/width", code=1)
        self.assertEqual([len(row["trials"]) for row in results.missing.values()], [1, 1, 1])
        self.assertIn("failed 3 cases in a row", results.own["stopped"])

    def test_a_group_that_is_refused_gets_no_time_of_a_smaller_one(self):
        self.faults("refuse-54")
        row = self.tune("^copy/width:4$").rows["copy/width:4"]
        self.assertEqual([tried["shape"]["group"] for tried in row["shapes"]], [32])
        self.assertEqual([tried["status"] for tried in row["trials"]].count("measured"), 1)

    def test_the_winners_of_a_question_are_timed_together(self):
        results = self.tune("^(stream/output|gather/pattern:random)$", "--budget", 2)
        (contrast,) = results.rows["gather/pattern:random"]["contrasts"]
        self.assertEqual(contrast["against"], "stream/output")
        for row in results.rows.values():
            self.assertEqual((len(row["trials"]), len(row["round_times"])), (2, 1))

    def test_it_goes_on_from_the_last_saved_shape(self):
        first = self.tune("^copy/width:4$", "--budget", 2)
        (row,) = first.json["benchmarks"]
        row["search"]["finished"] = first.own["complete"] = False
        (self.folder / "out.json").write_text(json.dumps(first.json))
        self.malibench("tune", "--resume", "out.json", "--budget", 4)
        trials = Results(self.folder / "out.json").rows["copy/width:4"]["trials"]
        # The final times the best of them again, so only their places stay.
        shapes = [trial["shape"] for trial in trials]
        self.assertEqual((len(shapes), shapes[:2]), (4, [one["shape"] for one in row["trials"]]))
        self.assertRegex(self.errors, r"\[3/4")
        self.assertNotRegex(self.errors, r"\[[12]/4")


class SimulatedTime(stand_in.StandInTest):
    def test_each_shape_takes_its_cost_and_the_launch_floor(self):
        self.simulate("steady", costs={"*": 1, "copy:4": 30, "copy:4x1x64": 15})
        self.malibench(
            "tune", "--filter", "^copy/width:4$", "--out", "out.json", *BRIEF, *stand_in.UNSLICED
        )
        row = self.saved_cases()["copy/width:4"]
        self.assertEqual(row["shape"]["group"], 64)
        self.assertNotIn("gpu_mhz", row)
        for tried in row["shapes"]:
            truth = 15.2e6 if tried["shape"] == row["shape"] else 30.2e6
            self.assertAlmostEqual(tried["time"] / truth, 1, delta=0.03)

    def test_a_shape_that_another_case_of_the_plan_found_slower_is_not_timed_again(self):
        self.simulate("steady", costs={"*": 1, "copy:1": 9, "copy:1x1x64": 3, "copy:1x1x32": 6})
        cases = "^copy/(width:1|loads:scalar)$"
        self.malibench("tune", "--filter", cases, "--out", "out.json", *BRIEF, *stand_in.UNSLICED)
        timed = re.findall(r"copy/loads:scalar (1x.*)", self.errors)
        again = re.findall(r"\b1x1x\d+", " ".join(timed))
        # The default, the winner, and a group too large to have had a time.
        self.assertEqual(again, ["1x1x256", "1x1x64", "1x1x512"])
        row = self.saved_cases()["copy/loads:scalar"]
        self.assertEqual(len(row["trials"]), row["search"]["allowed"])
        for tried in row["shapes"]:
            shape = tried["shape"]
            truth = {(1, 64): 3.2e6, (1, 32): 6.2e6}.get((shape["items"], shape["group"]), 9.2e6)
            self.assertAlmostEqual(tried["time"] / truth, 1, delta=0.05)

    def test_its_sensors_are_read_as_a_boards(self):
        self.simulate("governor", "heat", "sensors", costs={"*": 20})
        results = self.measure(GATHER, *BRIEF)
        board = results.own["board"]
        self.assertEqual(
            [board["gpu"][key] for key in ("max_mhz", "cap_mhz", "governor")],
            [600, 600, "simple_ondemand"],
        )
        self.assertEqual(board["cooling_state"], 0)
        self.assertGreater(results.rows[GATHER]["celsius"], 60)


class Heat(stand_in.StandInTest):
    def board(self, mhz, celsius):
        gpu, zone = "/sys/class/devfreq/11800000.gpu/", "/sys/class/thermal/thermal_zone0/"
        self.files = {
            gpu + "cur_freq": f"{mhz}000000", gpu + "max_freq": "600000000", gpu + "governor": "simple_ondemand",
            zone + "type": "gpu-thermal", zone + "temp": f"{celsius}000",
            zone + "trip_point_0_type": "passive", zone + "trip_point_0_temp": "70000",
            "/proc/cpuinfo": "BogoMIPS : 36.00\n",
        }  # fmt: skip
        write_tree(self.root, self.files)

    def test_a_low_clock_is_recorded_with_its_cure_and_left_alone(self):
        self.board(177, 50)
        results = self.measure("copy/driver", *BRIEF)
        row = results.rows["copy/driver"]
        self.assertEqual((row["gpu_mhz"], row["celsius"], row["throttled"]), (177, 50, False))
        self.assertEqual(row["warnings"], ["the GPU ran at 177 of 600 MHz"])
        self.assertIn("echo performance | sudo tee", results.own["warnings"][0])
        self.assertNotIn("mhz_per_cpu", results.json["context"])
        self.assertEqual(
            {name: (self.root / name[1:]).read_text() for name in self.files}, self.files
        )

    def test_a_board_that_stays_hot_is_flagged(self):
        self.board(480, 75)
        self.assertTrue(
            self.measure("copy/driver", "--cool-down", "0.1", *BRIEF).rows["copy/driver"][
                "throttled"
            ]
        )

    def test_a_board_that_cools_is_measured_again(self):
        self.board(480, 75)
        process = self.start(
            "--filter", "copy/driver", "--out", "out.json", "--cool-down", "200", *BRIEF
        )
        wait_until(lambda: "Cooling down" in process.stderr.readline())
        self.board(600, 55)
        self.finish(process)
        row = Results(self.folder / "out.json").rows["copy/driver"]
        self.assertEqual((row["throttled"], row["rested"], row["celsius"]), (False, True, 55))
        self.assertIn("this device throttles", self.malibench("show", "out.json"))
