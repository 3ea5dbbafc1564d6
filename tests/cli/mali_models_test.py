"""What a device's name and its driver's version switch on."""

import json

import stand_in

# Each name, its lock-step width, and its float multiply-adds for each core and clock.
MODELS = [
    ("Mali-T604", 1, 8),
    ("Mali-T720 (Panfrost)", 1, 4),
    ("Mali T860 (Panfrost)", 1, 8),
    ("Mali-T880", 1, 12),
    ("Mali-T658", 1, None),
    ("Mali-G31", 4, None),
    ("Mali-G72 MP3", 4, 12),
    ("Mali-G52 r1 MC1 (Panfrost)", 8, None),
    ("Mali-TNOX r0p0", 8, 24),
    ("Mali-G57 MC2 r0p1", 16, 32),
    ("Mali-G68 r1p1", 16, 32),
    ("Mali-G78", 16, 32),
    ("Mali-G78AE", 16, 32),
    ("Mali-G310 r0p0", 16, None),
    ("Mali-G310v2 MC1 (Panfrost)", 16, 32),
    ("Mali-G510", 16, None),
    ("Mali-G610 MC4 (Panfrost)", 16, 64),
    ("Mali-LODX r0p0", 16, 64),
    ("Mali-TODX r0p0", 16, 64),
    ("Immortalis-G715", 16, 128),
    ("Mali-G715-Immortalis MC11", 16, 128),
    ("Mali-G720-Immortalis r0p0", 16, 128),
    ("Mali-G925-Immortalis MC12", 16, 128),
    ("Mali-G625", 16, 128),
    ("Mali-G1-Ultra MC12", 16, 128),
    ("Mali G1-Premium", 16, 128),
    ("Mali-G1-Pro", 16, None),
    ("Mali-TZZX r0p0", None, None),
    ("Mali-G7200", None, None),
]


class MaliModels(stand_in.StandInTest):
    def device(self, name, version=""):
        self.env.update(STAND_IN_NAME=name, STAND_IN_DRIVER_VERSION=version)
        device = json.loads(self.malibench("devices", "--json"))[0]
        return device | {"quirks": {quirk["name"] for quirk in device["quirks"]}}

    def test_every_form_of_a_name_finds_its_model(self):
        for name, width, rate in MODELS:
            with self.subTest(name):
                device = self.device(name)
                self.assertEqual(device.get("lock_step_width"), width)
                self.assertEqual(device["multiply_adds_per_clock"].get("float"), rate)
                self.assertLessEqual({"clock-query", "big-cores"}, device["quirks"])
                self.assertEqual("small-arrays" in device["quirks"], width == 1)

    def test_another_device_is_no_mali(self):
        for name in ("Malibu G610", "cpu-cortex-a76"):
            self.assertEqual(self.device(name)["quirks"], {"printf-callback"}, name)

    def test_panfrost_powers_only_four_of_an_xu4s_six_cores(self):
        self.env["STAND_IN_PROFILE"] = "panfrost"
        for name, cores in [
            ("Mali-T620 (Panfrost)", 4),
            ("Mali-T620 MC6 (Panfrost)", 4),
            ("Mali-T760 MC6 (Panfrost)", 6),
        ]:
            self.assertEqual(self.device(name)["compute_units"], cores, name)

    def test_the_time_out_is_that_of_the_kernels_driver(self):
        for model, driver in [
            ("T620", "panfrost"),
            ("G57 MC5", "panfrost"),
            ("G310v2 MC1", "panthor"),
            ("G610", "panthor"),
            ("G720 MC10", "panthor"),
            ("G9999", "panfrost"),
        ]:
            quirks = self.device(f"Mali-{model} (Panfrost)")["quirks"]
            found = quirks & {"panfrost-timeout", "panthor-timeout"}
            self.assertEqual(found, {f"{driver}-timeout"}, model)

    def test_local_memory_is_bounded_unless_mesa_is_known_to_do_that(self):
        faulty = ["24.3.4", "25.0.7-2+deb13u1", "25.1.1", "25.2.0-devel (git-1a2b3c4)", "x", "99"]
        mended = ["25.1.2", "25.1.10-1ubuntu1", "25.2.0-rc1", "25.3.0-devel", "26.0.0"]
        for version in faulty + mended:
            quirks = self.device("Mali-G610 (Panfrost)", version)["quirks"]
            self.assertEqual("local-memory-per-group" in quirks, version in faulty, version)
