"""The quick suite on a second compiler: Mesa's rusticl, on the CPU."""

from product import ProductTest


class Rusticl(ProductTest):
    def test_the_quick_suite_has_no_fault(self):
        self.env.update(
            OCL_ICD_VENDORS="/etc/OpenCL/vendors/rusticl.icd", RUSTICL_ENABLE="llvmpipe", LP_CL="1"
        )
        # Mesa looks past $HOME for this, and without it compiles again at every launch.
        self.env["MESA_SHADER_CACHE_DIR"] = str(self.folder / "shaders")
        results = self.measure("all", "--preset", "quick", "--size", "4MiB")
        self.assertEqual(results.own["driver"]["platform"], "rusticl")
        self.assertGreater(len(results.rows), 50)
