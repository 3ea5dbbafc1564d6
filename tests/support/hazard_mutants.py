"""Right kernels, and each with a barrier, an atomic, a bound or an initialisation dropped."""

from typing import NamedTuple

from own_kernel import argument, table

START = "const int i = get_global_id(0), own = get_local_id(0), group = get_group_id(0);"
LOCAL = "barrier(CLK_LOCAL_MEM_FENCE);"
STRAY = ("stray_read", "stray_write")


class Drop(NamedTuple):
    old: str
    new: str
    kinds: tuple  # One fault must be of one of these kinds,
    at: str  # on this argument if it names one,
    line: str  # and at the line that holds this text.


class Right(NamedTuple):
    body: str
    drops: list
    outputs: int = 1000
    fill: str = ""


def barrier(mark, at, line):
    return Drop(f"{LOCAL} // {mark}", "", ("race",), at, line)


def atomic(old, new, at):
    return Drop(old, new, ("race",), at, new)


def bound(old, new, at, line):
    return Drop(old, new, STRAY, at, line)


def unset(old, new, line):
    return Drop(old, new, ("unset_value",), "", line)


# Each has 1000 inputs from 0 to 99, and 1024 work-items in groups of 64.
KERNELS = {
    "scale": Right(
        """if (i >= n) return;
        int value = 3;
        value *= in[i];
        out[i] = value;""",
        [
            bound("if (i >= n) return;", "", "out", "out[i] = value"),
            bound("i >= n", "i > n", "in", "value *= in[i]"),
            unset("int value = 3;", "int value;", "out[i] = value"),
        ],
    ),
    "neighbours": Right(
        """if (i >= n) return;
        const int left = in[max(i - 1, 0)];
        const int right = i + 1 < n ? in[i + 1] : 0;
        const int far = in[(i + 100) % n];
        out[i] = left + right + far;""",
        [
            bound("max(i - 1, 0)", "i - 1", "in", "left ="),
            bound("i + 1 < n ? in[i + 1] : 0", "in[i + 1] * (i + 1 < n)", "in", "right ="),
            bound("(i + 100) % n", "i + 100", "in", "far ="),
        ],
    ),
    "reverse": Right(
        f"""local int tile[64];
        tile[own] = in[min(i, n - 1)];
        {LOCAL} // filled
        const int value = tile[63 - own];
        if (i < n) out[i] = value;""",
        [
            barrier("filled", "tile", "tile[63 - own]"),
            bound("min(i, n - 1)", "i", "in", "tile[own] ="),
            bound("if (i < n) out", "out", "out", "out[i] = value"),
        ],
    ),
    "reduce": Right(
        f"""local int part[64];
        part[own] = 0;
        if (i < n) part[own] = in[i];
        {LOCAL} // filled
        for (int half_of = 32; half_of > 0; half_of /= 2) {{
          if (own < half_of) part[own] += part[own + half_of];
          {LOCAL} // added
        }}
        if (own == 0) out[group] = part[0];""",
        [
            barrier("filled", "part", "part[own] +="),
            barrier("added", "part", "part[own] +="),
            unset("part[own] = 0;", "", "part[own] +="),
            bound("if (i < n) part", "part", "in", "= in[i]"),
            bound("if (own < half_of) ", "", "part", "part[own] +="),
        ],
        outputs=16,
    ),
    "scan": Right(
        f"""local int sums[64];
        sums[own] = i < n ? in[i] : 0;
        for (int step = 1; step < 64; step *= 2) {{
          {LOCAL} // written
          int before = 0;
          if (own >= step) before = sums[own - step];
          {LOCAL} // read
          sums[own] += before;
        }}
        if (i < n) out[i] = sums[own];""",
        [
            barrier("written", "sums", "sums[own - step]"),
            barrier("read", "sums", "sums[own] += before"),
            bound("if (own >= step) ", "", "sums", "sums[own - step]"),
            unset("int before = 0;", "int before;", "sums[own] += before"),
        ],
    ),
    "histogram": Right(
        """if (i >= n) return;
        atomic_inc(&out[min(in[i] / 8, 9)]);""",
        [
            atomic("atomic_inc(&out[min(in[i] / 8, 9)])", "out[min(in[i] / 8, 9)]++", "out"),
            bound("min(in[i] / 8, 9)", "in[i] / 8", "out", "atomic_inc"),
            bound("if (i >= n) return;", "", "in", "atomic_inc"),
        ],
        outputs=10,
        fill="0",
    ),
    "local_histogram": Right(
        f"""local int bins[10];
        if (own < 10) bins[own] = 0;
        {LOCAL} // cleared
        if (i < n) atomic_inc(&bins[in[i] / 10]);
        {LOCAL} // counted
        if (own < 10) atomic_add(&out[own], bins[own]);""",
        [
            barrier("cleared", "bins", "bins[own] = 0"),
            barrier("counted", "bins", "atomic_add"),
            atomic("atomic_inc(&bins[in[i] / 10])", "bins[in[i] / 10]++", "bins"),
            atomic("atomic_add(&out[own], bins[own])", "out[own] += bins[own]", "out"),
            unset("if (own < 10) bins[own] = 0;", "", "atomic_inc"),
            bound("if (own < 10) bins", "bins", "bins", "bins[own] = 0"),
        ],
        outputs=10,
        fill="0",
    ),
    "largest": Right(
        f"""local int best;
        if (own == 0) best = 0;
        {LOCAL} // cleared
        if (i < n) atomic_max(&best, in[i]);
        {LOCAL} // found
        if (own == 0) atomic_max(out, best);""",
        [
            barrier("cleared", "best", "best = 0"),
            barrier("found", "best", "atomic_max(out"),
            atomic("atomic_max(&best, in[i])", "best = max(best, in[i])", "best"),
            atomic("atomic_max(out, best)", "*out = max(*out, best)", "out"),
            unset("if (own == 0) best = 0;", "", "atomic_max(&best"),
        ],
        outputs=1,
        fill="0",
    ),
    "count": Right(
        """if (i < n && in[i] > 50) atomic_inc(out);""",
        [
            atomic("atomic_inc(out)", "++*out", "out"),
            bound("i < n && ", "", "in", "atomic_inc"),
        ],
        outputs=1,
        fill="0",
    ),
    "tiles": Right(
        f"""local int tile[64];
        int sum = 0;
        for (int start = 0; start < 192; start += 64) {{
          tile[own] = in[start + own];
          {LOCAL} // loaded
          for (int k = 0; k < 4; ++k) sum += tile[(own + k) % 64];
          {LOCAL} // used
        }}
        if (i < n) out[i] = sum;""",
        [
            barrier("loaded", "tile", "sum += tile"),
            barrier("used", "tile", "tile[own] ="),
            unset("int sum = 0;", "int sum;", "out[i] = sum"),
            bound("(own + k) % 64", "own + k", "tile", "sum += tile"),
            Drop("int sum = 0;", "int sum = 0; if (i >= n) return;", ("barrier",), "", "// loaded"),
        ],
    ),
    "halo": Right(
        f"""local int row[66];
        row[own + 1] = i < n ? in[i] : 0;
        if (own == 0) row[0] = i > 0 ? in[i - 1] : 0;
        if (own == 63) row[65] = i + 1 < n ? in[i + 1] : 0;
        {LOCAL} // filled
        if (i < n) out[i] = row[own] + row[own + 1] + row[own + 2];""",
        [
            barrier("filled", "row", "out[i] ="),
            bound("i > 0 ? in[i - 1] : 0", "in[i - 1]", "in", "row[0] ="),
            bound("i + 1 < n ? in[i + 1] : 0", "in[i + 1]", "in", "row[65] ="),
            unset("if (own == 0) row[0] = i > 0 ? in[i - 1] : 0;", "", "out[i] ="),
        ],
    ),
    "window": Right(
        """if (i >= n) return;
        int counts[4] = {0};
        int most = 0;
        for (int k = 0; k < 8; ++k) counts[in[(i + k) % n] % 4]++;
        for (int k = 0; k < 4; ++k)
          if (counts[k] > most) most = counts[k];
        out[i] = most;""",
        [
            unset("int counts[4] = {0};", "int counts[4];", "counts[k] > most"),
            unset("int most = 0;", "int most;", "counts[k] > most"),
            bound("% n] % 4", "% n] % 5", "", "k < 8"),
        ],
    ),
    "exchange": Right(
        """out[i] = in[i % n];
        barrier(CLK_GLOBAL_MEM_FENCE); // stored
        const int other = out[i ^ 1];
        barrier(CLK_GLOBAL_MEM_FENCE); // fetched
        out[i] = 2 * other;""",
        [
            Drop("barrier(CLK_GLOBAL_MEM_FENCE); // stored", "", ("race",), "out", "out[i ^ 1]"),
            Drop("barrier(CLK_GLOBAL_MEM_FENCE); // fetched", "", ("race",), "out", "2 * other"),
            Drop(
                "GLOBAL_MEM_FENCE); // stored", "LOCAL_MEM_FENCE);", ("race",), "out", "out[i ^ 1]"
            ),
            bound("i % n", "i", "in", "out[i] = in"),
        ],
        outputs=1024,
    ),
}


def hazard_source(body):
    return f"kernel void k(global const int* in, global int* out, int n) {{\n{START}\n{body}\n}}\n"


def hazard_manifest(right):
    """The right kernel is the reference."""
    return (
        'source = "k.cl"\nkernel = "k"\nglobal = [1024]\nlocal = [64]\n'
        + argument("in", "int", count=1000, range=[0, 100])
        + argument(
            "out",
            "int",
            count=right.outputs,
            output=True,
            **{"fill": right.fill} if right.fill else {},
        )
        + argument("n", "int", value=1000)
        + table("reference", source="right.cl")
    )
