// The trees follow published listings of each board and kernel. None was copied from a board.
#include "base/format.h"
#include "base/units.h"
#include "platform/sensors/cpus_and_memory.h"
#include "platform/vendors/quirks.h"
#include "tests/support/support.h"

namespace malibench {

class Sensors : public testing::Test {
 protected:
  void SetUp() override { setenv("MALIBENCH_SYSROOT", root_.c_str(), 1); }
  void TearDown() override {
    unsetenv("MALIBENCH_SYSROOT");
    unsetenv("MALIBENCH_POWER_SENSOR");
  }

  void Write(const std::map<std::string, std::string>& files) { WriteTree(root_, files); }

  void Devfreq(const std::string& device, const std::string& entry, int mhz, int top_mhz) {
    const std::string folder = Format("/sys/devices/platform/{}/devfreq/{}", device, entry);
    Write({{folder + "/cur_freq", Format("{}000000\n", mhz)},
           {folder + "/max_freq", Format("{}000000\n", mhz)},
           {folder + "/available_frequencies", Format("{}000000 {}000000\n", top_mhz, mhz)},
           {folder + "/governor", "simple_ondemand\n"}});
    std::filesystem::create_directories(root_ / "sys/class/devfreq");
    std::filesystem::create_symlink(root_.string() + folder, root_ / "sys/class/devfreq" / entry);
  }

  void Zone(int number, const std::string& type, const std::string& reading,
            const std::vector<std::pair<std::string, int>>& trips = {}) {
    const std::string folder = Format("/sys/class/thermal/thermal_zone{}/", number);
    Write({{folder + "type", type + "\n"}, {folder + "temp", reading + "\n"}});
    for (size_t i = 0; i < trips.size(); ++i) {
      Write({{Format("{}trip_point_{}_type", folder, i), trips[i].first},
             {Format("{}trip_point_{}_temp", folder, i), Format("{}000", trips[i].second)}});
    }
  }

  void Cooler(int number, const std::string& type, const std::string& state) {
    const std::string folder = Format("/sys/class/thermal/cooling_device{}/", number);
    Write({{folder + "type", type + "\n"}, {folder + "cur_state", state + "\n"}});
  }

  void Xu4() {
    Write({{"/proc/device-tree/model", std::string("Hardkernel Odroid XU4\0", 22)}});
    for (int cpu = 0; cpu < 8; ++cpu) {
      const std::string folder = Format("/sys/devices/system/cpu/cpu{}/cpufreq/", cpu);
      Write({{folder + "related_cpus", cpu < 4 ? "0 1 2 3" : "4 5 6 7"},
             {folder + "cpuinfo_max_freq", cpu < 4 ? "1400000" : "2000000"},
             {folder + "scaling_cur_freq", "200000"},
             {folder + "scaling_governor", "performance"}});
    }
  }

  static BoardState Read() { return ReadBoardState({}); }

  std::filesystem::path root_ = TestFolder();
};

TEST_F(Sensors, Xu4OnLinux310) {
  Xu4();
  Write({{"/sys/devices/11800000.mali/clock", "543\n"},
         {"/sys/devices/10060000.tmu/temp", "sensor0 : 51000\nsensor4 : 58000\n"},
         {"/sys/bus/i2c/drivers/INA231/3-0040/sensor_W", "3.5"},
         {"/sys/bus/i2c/drivers/INA231/3-0044/sensor_W", "1.25"}});
  EXPECT_EQ(Read().model, "Hardkernel Odroid XU4");
  EXPECT_EQ(Read().gpu.mhz, 543);
  EXPECT_EQ(Read().Celsius(), 58);
  EXPECT_EQ(Read().gpu_watts, 1.25);
}

TEST_F(Sensors, Linux310ListsEveryGovernorBeforeItsOwn) {
  Write({{"/sys/devices/11800000.mali/clock", "543\n"},
         {"/sys/devices/11800000.mali/dvfs_governor",
          "Default\nStatic\nBooster\n[Current Governor] Static\n"}});
  EXPECT_EQ(Read().gpu.governor, "Static");
  Write({{"/sys/devices/11800000.mali/dvfs_governor", "Default\nStatic\n"}});
  EXPECT_EQ(Read().gpu.governor, std::nullopt);
}

TEST_F(Sensors, APeakNeedsAKnownBusAndAClockThatWasRead) {
  Xu4();
  EXPECT_EQ(Read().peak_bytes_per_second, std::nullopt);
  Devfreq("dmc", "dmc", 528, 2112);
  Write({{"/proc/device-tree/model", "Hardkernel ODROID HC4"}});
  EXPECT_EQ(Read().peak_bytes_per_second, std::nullopt);
  Devfreq("fb000000.gpu-panthor", "fb000000.gpu-panthor", 300, 1000);
  EXPECT_EQ(Read().gpu.mhz, 300);
  EXPECT_NEAR(Read().peak_bytes_per_second.value_or(0), 33.8e9, 0.1e9);
}

TEST_F(Sensors, AnN2sBigCoresHaveTheLowerClock) {
  const std::vector<int> all = {0, 1, 2, 3, 4, 5};
  const std::vector<int> big = {2, 3, 4, 5};
  EXPECT_EQ(BigCores(all), all);
  std::string listing;
  for (const int cpu : all) {
    const std::string folder = Format("/sys/devices/system/cpu/cpu{}/", cpu);
    Write({{folder + "cpufreq/cpuinfo_max_freq", cpu < 2 ? "1896000" : "1704000"},
           {folder + "cpu_capacity", cpu < 2 ? "658" : "1024"}});
    listing += Format("processor\t: {}\nCPU part\t: {}\n\n", cpu, cpu < 2 ? "0xd03" : "0xd09");
  }
  EXPECT_EQ(BigCores(all), big);
  EXPECT_EQ(BigCores({0, 1}), std::vector<int>({0, 1}));
  for (const int cpu : all)
    Write({{Format("/sys/devices/system/cpu/cpu{}/cpu_capacity", cpu), "1024"}});
  Write({{"/proc/cpuinfo", listing}});
  EXPECT_EQ(BigCores(all), big);
}

TEST_F(Sensors, Xu4OnLinux414NamesNoGpu) {
  Devfreq("soc:bus_wcore", "devfreq1", 84, 400);
  Devfreq("11800000.mali", "devfreq0", 177, 600);
  Zone(0, "cpu0-thermal", "61000",
       {{"active", 60}, {"passive", 90}, {"passive", 85}, {"critical", 115}});
  EXPECT_EQ(Read().gpu.mhz, 177);
  EXPECT_EQ(Read().gpu.max_mhz, 600);
  EXPECT_EQ(Read().temperatures.at(0).passive_trip, 85);
}

TEST_F(Sensors, Xu4WithATrailingColon) {
  Devfreq("11800000.mali:", "11800000.mali:", 420, 600);
  EXPECT_EQ(Read().gpu.mhz, 420);
}

TEST_F(Sensors, Xu4OnLinux54) {
  Xu4();
  Devfreq("soc/11800000.gpu", "11800000.gpu", 600, 600);
  Devfreq("soc/10c20000.memory-controller", "10c20000.memory-controller", 165, 825);
  const BoardState board = Read();
  EXPECT_EQ(board.memory.mhz, 165);
  EXPECT_EQ(board.peak_bytes_per_second, 13.2e9);
  EXPECT_EQ(board.gpu.pin_command,
            "echo performance | sudo tee /sys/class/devfreq/11800000.gpu/governor");
  ASSERT_EQ(board.cpus.size(), 2U);
  EXPECT_EQ(board.cpus[0].max_mhz, 1400);
  EXPECT_EQ(board.cpus[1].name, "cpu4-7");
  EXPECT_EQ(board.cpus[1].pin_command, std::nullopt);
}

TEST_F(Sensors, Xu4OnLinux6HasNoGpuClock) {
  Devfreq("soc/bus-wcore", "bus-wcore", 89, 532);
  Zone(0, "cpu0-thermal", "66000");
  Zone(4, "gpu-thermal", "52000", {{"active", 50}, {"passive", 70}});
  EXPECT_EQ(Read().gpu.mhz, std::nullopt);
  EXPECT_EQ(Read().Celsius(), 52);
}

TEST_F(Sensors, Rk3399) {
  Write({{"/sys/class/misc/mali0/device/devfreq/ff9a0000.gpu/cur_freq", "200000000"}});
  Devfreq("dmc", "dmc", 328, 856);
  EXPECT_EQ(Read().gpu.mhz, 200);
  EXPECT_EQ(Read().memory.max_mhz, 856);
  EXPECT_EQ(Read().peak_bytes_per_second, std::nullopt);
}

TEST_F(Sensors, Rk3588) {
  Devfreq("fb000000.gpu", "fb000000.gpu", 300, 1000);
  Devfreq("fdab0000.npu", "fdab0000.npu", 950, 1000);
  Devfreq("dmc", "dmc", 528, 2112);
  EXPECT_EQ(Read().gpu.mhz, 300);
  EXPECT_NEAR(Read().peak_bytes_per_second.value_or(0), 33.8e9, 0.1e9);
}

TEST_F(Sensors, CoolingLowersTheCapAndNotTheTopClock) {
  Devfreq("fb000000.gpu", "fb000000.gpu", 700, 1000);
  EXPECT_EQ(Read().gpu.cap_mhz, 700);
  EXPECT_EQ(Read().gpu.max_mhz, 1000);
  EXPECT_EQ(Read().memory.cap_mhz, std::nullopt);
}

TEST_F(Sensors, OnlyWhatSlowsTheGpuOrTheMemoryIsCooling) {
  Cooler(0, "pwm-fan", "9");
  Cooler(1, "cpufreq-cpu4", "9");
  Cooler(2, "thermal-cpufreq-0", "9");
  Cooler(3, "devfreq-fdab0000.npu", "9");
  Cooler(4, "gpu-fan", "9");
  Cooler(5, "devfreq-fb000000.gpu", "4294967295");
  EXPECT_EQ(Read().cooling_state, std::nullopt);
  Cooler(5, "devfreq-fb000000.gpu", "0");
  EXPECT_EQ(Read().cooling_state, 0U);
  uint32_t state = 0;
  for (const char* type : {"devfreq-dmc", "devfreq-10c20000.memory-controller",
                           "devfreq-11800000.mali", "thermal-devfreq-0"}) {
    Cooler(4, type, std::to_string(++state));
    EXPECT_EQ(Read().cooling_state, state) << type;
  }
}

TEST_F(Sensors, AbsurdOrUnreadableIsUnknown) {
  Zone(0, "cpu0-thermal", "254000");
  Zone(1, "cpu1-thermal", "");
  std::filesystem::create_directories(root_ / "sys/class/thermal/thermal_zone2/temp");
  Devfreq("11800000.gpu", "11800000.gpu", 0, 0);
  Write({{"/sys/bus/i2c/drivers/INA231/3-0044/sensor_W", "0.000000"}});
  EXPECT_EQ(Read().temperatures.size(), 3U);
  EXPECT_EQ(Read().Celsius(), std::nullopt);
  EXPECT_EQ(Read().gpu.mhz, std::nullopt);
  EXPECT_EQ(Read().gpu_watts, std::nullopt);
}

TEST_F(Sensors, OnlyAReadingCanBeChosenAsThePowerSensor) {
  const std::string chip = "/sys/class/hwmon/hwmon3/";
  const auto choose = [&](const std::string& name) {
    Write({{chip + name, "2500000\n"}});
    setenv("MALIBENCH_POWER_SENSOR", (chip + name).c_str(), 1);
    return FindPowerMeter({}).value();
  };
  EXPECT_THAT(ErrorOf([&] { choose("power1_cap"); }), HasSubstr("Name a file such as"));
  for (const std::string name : {"power1_input", "power12_average", "energy1_input"}) {
    EXPECT_DOUBLE_EQ(choose(name).read().value_or(0), 2.5) << name;
  }
  for (const char* name :
       {"power1_cap", "power1_cap_max", "power1_max", "power1_min", "power1_crit",
        "power1_rated_max", "power1_average_interval", "power1_average_max", "power1_input_highest",
        "power1_accuracy", "power1_enable", "energy1_enable", "energy1_average", "power_input",
        "energy_full", "energy_now", "curr1_input", "power"}) {
    EXPECT_THAT(ErrorOf([&] { choose(name); }), HasSubstr("is no hwmon reading")) << name;
  }
  EXPECT_THAT(ErrorOf([&] { choose("power1_cap"); }), HasSubstr(chip + "power1_input instead"));
  EXPECT_THAT(ErrorOf([&] { choose("power12_max"); }), HasSubstr("power12_average instead"));
}

TEST_F(Sensors, OldKernelsAndContainersStillGiveTheirMemory) {
  Write({{"/proc/meminfo",
          "MemTotal: 8388608 kB\nMemFree: 1024 kB\nCached: 2048 kB\nSwapCached: 9 kB\n"}});
  EXPECT_EQ(HostMemoryBytes(), 8 * kGiB);
  EXPECT_EQ(AvailableHostMemoryBytes(), 3 * kMiB);
  Write({{"/sys/fs/cgroup/memory.max", "1073741824\n"}});
  EXPECT_EQ(HostMemoryBytes(), kGiB);
}

}  // namespace malibench
