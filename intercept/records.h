// What the library and malibench pass to each other, through the files of one folder. All of a
// program's processes map the counters and append to the log, so a crash loses nothing that was
// seen.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json_fwd.h"

namespace malibench::intercept {

// These name the folder, the table of group sizes, and the counts of what that table changed.
inline constexpr const char* kRecordVariable = "MALIBENCH_RECORD";
inline constexpr const char* kGroupsVariable = "MALIBENCH_GROUPS";
inline constexpr const char* kGroupCountsVariable = "MALIBENCH_GROUP_COUNTS";

inline constexpr const char* kSettingsFile = "settings";
inline constexpr const char* kCountersFile = "counters";
inline constexpr const char* kGroupCountsFile = "group-counts";
inline constexpr const char* kSpansFile = "spans";
inline constexpr const char* kLogFile = "log";  // A LogLine on each line.
// Sources and arrays are files too, each named by the hash of its bytes.

// How a driver is given a callback for printf.
struct PrintfExtension {
  std::string name;
  int64_t callback_property = 0;
  int64_t buffer_size_property = 0;
};
MALIBENCH_JSON(PrintfExtension);

struct RecordSettings {
  bool traces = false;
  std::optional<PrintfExtension> printf_extension;
  bool captures = false;
  std::vector<std::string> kernels;  // Shell patterns. With none, it captures every kernel.
  uint64_t most_bytes = 0;
};
MALIBENCH_JSON(RecordSettings);

// What a thread of the program does within OpenCL.
enum class Activity : uint8_t { kStarting, kBuilding, kEnqueuing, kWaiting };
inline constexpr std::array kActivityNames = {"starting", "building", "enqueuing", "waiting"};

// The first is the copy that a buffer or an image is created with.
enum class TransferKind : uint8_t { kCreate, kWrite, kRead, kCopy, kFill, kMap, kUnmap };
inline constexpr std::array kTransferNames = {"create", "write", "read", "copy",
                                              "fill",   "map",   "unmap"};

// The structs that are mapped have the same layout in a 32-bit process as in a 64-bit one.
struct Tally {
  uint64_t calls = 0;
  uint64_t timed = 0;  // Of those calls.
  uint64_t nanoseconds = 0;
  uint64_t bytes = 0;
};

struct LaunchRow {
  uint64_t key = 0;       // 0 while the row is free.
  uint64_t attempts = 0;  // To capture it, twice over, and 1 more during or after one that counts.
  Tally tally;
};

struct Counters {
  static constexpr uint32_t kRows = 16384;

  uint64_t processes = 0;  // That loaded the library.
  uint64_t threads = 0;    // That called OpenCL.
  uint64_t launches = 0;
  uint64_t launches_awaited = 0;  // By the same thread, before it launched another.
  uint64_t launches_changed = 0;  // By a table of group sizes.
  uint64_t binaries_fetched = 0;
  uint64_t rows_used = 0;
  uint64_t stored_bytes = 0;
  uint64_t spans = 0;  // It goes on past kMostSpans.
  std::array<Tally, kActivityNames.size()> activities;
  std::array<Tally, kTransferNames.size()> transfers;
  std::array<LaunchRow, kRows> rows;  // A hash table. The first is for all that find no room.
};

inline constexpr uint64_t kMostSpans = 500'000;

struct Span {
  enum Kind : uint32_t { kActivity, kTransfer, kLaunch };  // NOLINT(performance-enum-size)

  uint64_t start = 0;  // In nanoseconds of the host's monotonic clock.
  uint64_t nanoseconds = 0;
  uint32_t process = 0;
  uint32_t track = 0;  // The thread of an activity, and otherwise the queue.
  Kind kind = kActivity;
  uint32_t index = 0;  // Within that kind's array of the counters.
};

struct PlatformRecord {
  std::string name;
  std::string library;  // Through which the program reached it.
};
MALIBENCH_JSON(PlatformRecord);

struct DeviceRecord {
  std::string name;
  std::string driver_version;
  std::string opencl_version;
  uint32_t compute_units = 0;
  bool is_cpu = false;
  bool shares_host_memory = false;
  std::string library;  // Through which the program reached it.

  uint64_t Key() const;
};
MALIBENCH_JSON(DeviceRecord);

struct BuildRecord {
  enum Origin : uint8_t { kSource, kBinary, kOther };

  Origin origin = kSource;
  std::string options;
  std::optional<std::string> failure;  // The compiler's log.
};
MALIBENCH_JSON(BuildRecord);

struct RangeRecord {
  uint32_t dimensions = 1;
  std::array<uint64_t, 3> global{1, 1, 1};
  std::array<uint64_t, 3> offset{};
  std::array<uint64_t, 3> local{};  // Zeros where the driver chooses.

  bool DriverChoosesGroup() const { return local[0] == 0; }
  bool operator==(const RangeRecord&) const = default;
};
MALIBENCH_JSON(RangeRecord);

// `program` is the hash of a source, its headers and its options.
uint64_t KernelKey(const std::string& program, const std::string& kernel);
uint64_t Mixed(uint64_t key, uint64_t more);
uint64_t LaunchKey(uint64_t kernel_key, uint64_t device_key, const RangeRecord& range);

struct RowRecord {
  uint32_t row = 0;
  uint64_t first_launch = 0;  // Among all of the program's, counted from 1.
  std::string kernel;
  std::optional<RangeRecord> range;  // Absent if the row stands for many.
  uint64_t device = 0;
};
MALIBENCH_JSON(RowRecord);

struct SourceFile {
  std::string name;
  std::string hash;
  std::map<std::string, uint32_t> includes;  // From what its #include says to a program's file.
};
MALIBENCH_JSON(SourceFile);

struct ImageRecord {
  uint32_t order = 0;  // OpenCL's constants.
  uint32_t channel = 0;
  std::vector<uint64_t> sides;
};
MALIBENCH_JSON(ImageRecord);

// An image, or the part of a buffer that arguments share.
struct ArrayRecord {
  uint64_t bytes = 0;
  std::string before;  // The hashes of what it held.
  std::string after;
  bool writable = false;
  bool readable = true;  // By the kernel.
  bool starts_as_zeros = false;

  bool IsChanged() const { return before != after; }
};
MALIBENCH_JSON(ArrayRecord);

struct SamplerRecord {
  uint32_t address = 0;  // OpenCL's constant.
  bool linear = false;
  bool normalized = false;
};
MALIBENCH_JSON(SamplerRecord);

struct ArgumentRecord {
  enum Kind : uint8_t { kValue, kLocal, kNull, kSampler, kMemory };

  Kind kind = kValue;
  std::string name;
  std::string type;
  std::vector<uint8_t> value;
  uint64_t bytes = 0;  // Of local memory, or of its part of the array.
  uint32_t array = 0;
  uint64_t offset = 0;
  std::optional<ImageRecord> image;
  std::optional<SamplerRecord> sampler;
};
MALIBENCH_JSON(ArgumentRecord);

// One launch, with all that it took and left.
struct Snapshot {
  uint32_t row = 0;
  uint64_t launch = 0;
  std::string why_not;  // If it could not be taken. The rest is then empty.
  std::string program;
  std::string options;
  std::vector<SourceFile> files;  // The source first.
  std::vector<ArrayRecord> arrays;
  std::vector<ArgumentRecord> arguments;
  uint64_t group_limit = 0;  // 0 if the kernel requires a size.
  std::array<uint64_t, 3> side_limits{};
  bool stands_for_others = false;  // Whose arguments have other values.

  bool ChangesAny() const;
  // It changed nothing, or an input is all zeros, so a later launch may show more.
  bool MayBeWarmUp() const;
};
MALIBENCH_JSON(Snapshot);

struct FailedCall {
  std::string call;
  int32_t code = 0;
  std::string kernel;  // Of a launch.
};
MALIBENCH_JSON(FailedCall);

// It has one of these.
struct LogLine {
  std::optional<PlatformRecord> platform;
  std::optional<DeviceRecord> device;
  std::optional<BuildRecord> build;
  std::optional<RowRecord> row;
  std::optional<Snapshot> snapshot;
  std::optional<FailedCall> failed;
};
MALIBENCH_JSON(LogLine);

struct GroupSize {
  std::string program;
  std::string kernel;
  DeviceRecord device;
  RangeRecord range;  // With the group to use.
};
MALIBENCH_JSON(GroupSize);

// The table of group sizes. A service may keep it for longer than the library that reads it.
struct GroupTable {
  std::vector<GroupSize> sizes;
};
MALIBENCH_JSON(GroupTable);

struct GroupCounts {
  static constexpr size_t kMostSizes = 500;
  struct Row {
    uint64_t changed = 0;
    uint64_t refused = 0;
    uint64_t elsewhere = 0;  // On another device or driver.
  };

  uint64_t launches = 0;
  uint64_t without_source = 0;
  std::array<Row, kMostSizes> rows;
};

}  // namespace malibench::intercept
