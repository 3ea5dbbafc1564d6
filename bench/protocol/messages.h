// All that the command line, the agent on a board and a worker say to each other. Each message
// crosses a pipe as one frame: a line of JSON, and the bytes of its `payload` if it has one.
//
// A new request takes a struct here, an entry in Request, and a handler in worker.cc.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "base/json.h"
#include "base/process.h"
#include "intercept/records.h"
#include "model/case/trial.h"
#include "model/device/diagnosis.h"
#include "model/device/discovery.h"
#include "model/device/survey.h"
#include "model/results/run.h"

namespace malibench {

// The driver took its worker with it. The message says how: a signal, or a time-out.
struct WorkerDied : std::runtime_error {
  explicit WorkerDied(const std::string& how, uint32_t at = 0, std::string building = "")
      : runtime_error(how), trial_index(at), program(std::move(building)) {}
  uint32_t trial_index;  // In a set, the trial that was at work.
  std::string program;   // The key of one that crashed the compiler.
  NotMeasured::Cause cause = NotMeasured::kOther;
  bool second_inputs_failed = false;  // That is no case's fault, and the message says it all.

  NotMeasured AsFault() const {
    return {NotMeasured::kFailed, what(), cause, /*driver_error=*/true};
  }
};

// The board, or the way to it, is gone.
struct ConnectionLost : NoDeviceError {
  using NoDeviceError::NoDeviceError;
};

// Inside a message, names the fields that travel.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define MALIBENCH_MESSAGE_FIELDS(Type, ...)                                       \
  friend void to_json(Json& json, const Type& self) {                             \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(MALIBENCH_WRITE_FIELD, __VA_ARGS__)) \
  }                                                                               \
  friend void from_json(const Json& json, Type& self) {                           \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(MALIBENCH_READ_FIELD, __VA_ARGS__))  \
  }                                                                               \
  static_assert(true)
// NOLINTEND(bugprone-macro-parentheses)

// Needs no open device. Refuses a name that is no quirk's.
struct DiscoverRequest {
  using Reply = Discovery;
  static constexpr const char* kName = "discover";
  QuirkOverrides quirks;
  double longest_silence = 0;  // Of one driver, in seconds.
  std::string library;         // If given, no other is tried.
  MALIBENCH_MESSAGE_FIELDS(DiscoverRequest, quirks, longest_silence, library);
};

// Ends the last worker and starts another, which answers the requests below.
struct OpenRequest {
  struct Reply {};
  static constexpr const char* kName = "open";
  DeviceAddress address;
  std::string name;  // Empty if any device there will do.
  Settings settings;
  CheckStates check_states;
  MALIBENCH_MESSAGE_FIELDS(OpenRequest, address, name, settings, check_states);
};

// Begins a device's run, and empties the cache of programs. Refuses a size or a domain that cannot
// work.
struct SurveyRequest {
  using Reply = Survey;
  static constexpr const char* kName = "survey";
};

// Refuses a manifest that does not suit the device, or its own kernels.
struct ValidateRequest {
  struct Reply {};
  static constexpr const char* kName = "validate";
};

// The time-out holds for each trial.
struct MeasureRequest {
  using Reply = TrialResults;
  static constexpr const char* kName = "measure";
  TrialSet set;
  MALIBENCH_MESSAGE_FIELDS(MeasureRequest, set);
};

// The seconds that the worker would take to build these trials' programs.
struct BuildCostRequest {
  using Reply = double;
  static constexpr const char* kName = "build-cost";
  std::vector<Trial> trials;
  MALIBENCH_MESSAGE_FIELDS(BuildCostRequest, trials);
};

// The machine replaces what its cache holds with these trials' programs. It passes the request on
// to so many `builders`, and ends them afterwards unless there is `more_to_come`. Meanwhile the
// worker makes the arrays of the trials that are `first`.
struct BuildAheadRequest {
  struct Reply {};
  static constexpr const char* kName = "build-ahead";
  std::vector<Trial> trials;
  uint32_t builders = 0;
  bool more_to_come = false;
  std::vector<Trial> first;
  MALIBENCH_MESSAGE_FIELDS(BuildAheadRequest, trials, builders, more_to_come, first);
};

// The next set of trials takes up those that it can use. Nothing is launched or timed.
struct MakeArraysRequest {
  struct Reply {};
  static constexpr const char* kName = "make-arrays";
  std::vector<Trial> trials;
  MALIBENCH_MESSAGE_FIELDS(MakeArraysRequest, trials);
};

// For an agent. The reply is the file's path if the board has it whole. Otherwise it is empty, and
// the file is to follow in frames without text, and then this request once more.
struct StoreRequest {
  using Reply = std::string;
  static constexpr const char* kName = "store";
  std::string hash;
  uint64_t bytes = 0;
  MALIBENCH_MESSAGE_FIELDS(StoreRequest, hash, bytes);
};

// For `check --manifest`; KernelCheck explains these three.
struct KernelCheckRequest {
  using Reply = ProbeResult;
  static constexpr const char* kName = "check-kernel";
  std::string name;
  bool optimised = true;
  bool flushes_denormals = false;
  MALIBENCH_MESSAGE_FIELDS(KernelCheckRequest, name, optimised, flushes_denormals);
};

struct PieceRequest {
  struct Reply {
    std::string payload;
  };
  static constexpr const char* kName = "piece";
  uint32_t index = 0;
  MALIBENCH_MESSAGE_FIELDS(PieceRequest, index);
};

struct DifferenceRequest {
  using Reply = std::string;
  static constexpr const char* kName = "difference";
  uint32_t index = 0;
  std::string payload;  // Another device's piece.
  MALIBENCH_MESSAGE_FIELDS(DifferenceRequest, index);
};

struct LaunchAddress {
  std::string name;  // Of the case.
  Configuration config;
  uint32_t launch = 0;  // Among those of one pass.
  MALIBENCH_MESSAGE_FIELDS(LaunchAddress, name, config, launch);
};

// For Oclgrind; sampled_launch.h explains these four. This one's reply is a number of bytes, which
// the next gives.
struct ArraysBeforeRequest {
  using Reply = uint64_t;
  static constexpr const char* kName = "arrays-before";
  LaunchAddress address;
  MALIBENCH_MESSAGE_FIELDS(ArraysBeforeRequest, address);
};

struct ArraysPieceRequest {
  using Reply = PieceRequest::Reply;
  static constexpr const char* kName = "arrays-piece";
  static constexpr uint64_t kBytes = 4 * kMiB;
  uint64_t offset = 0;
  MALIBENCH_MESSAGE_FIELDS(ArraysPieceRequest, offset);
};

struct SampleBuffer {
  std::string name;
  uint64_t address = 0;
  uint32_t element_bytes = 1;
  uint64_t bytes = 0;
  uint64_t allocated = 0;  // More with padding, and fewer if it was cut short.
  bool is_view = false;
  MALIBENCH_MESSAGE_FIELDS(SampleBuffer, name, address, element_bytes, bytes, allocated, is_view);
};

struct SampleLayout {
  uint64_t groups = 0;  // Of the whole launch.
  std::vector<SampleBuffer> buffers;
  MALIBENCH_MESSAGE_FIELDS(SampleLayout, groups, buffers);
};

struct PrepareSampleRequest {
  using Reply = SampleLayout;
  static constexpr const char* kName = "prepare-sample";
  LaunchAddress address;
  std::string arrays_file;             // What came before it. Empty for the first launch.
  std::optional<uint64_t> most_bytes;  // Each plain buffer is cut short at this.
  MALIBENCH_MESSAGE_FIELDS(PrepareSampleRequest, address, arrays_file, most_bytes);
};

struct RunSampleRequest {
  struct Reply {};
  static constexpr const char* kName = "run-sample";
  uint64_t groups = 0;
  bool in_order = false;  // The first so many, not those that matter most.
  MALIBENCH_MESSAGE_FIELDS(RunSampleRequest, groups, in_order);
};

struct ProbeRequest {
  using Reply = ProbeResult;
  static constexpr const char* kName = "probe";
  std::string name;
  MALIBENCH_MESSAGE_FIELDS(ProbeRequest, name);
};

struct BuildRequest {
  using Reply = BuildResult;
  static constexpr const char* kName = "build";
  std::string payload;  // The source.
  std::string options;
  std::string kernel;
  MALIBENCH_MESSAGE_FIELDS(BuildRequest, options, kernel);
};

// Refuses a source that does not build, and a driver that keeps no signatures.
struct SignatureRequest : BuildRequest {
  using Reply = Signature;
  static constexpr const char* kName = "signature";
};

// These three are for a user's own program, and need no open device. This one's reply has the
// variables that load the library.
struct StartProgramRequest {
  using Reply = Variables;
  static constexpr const char* kName = "start-program";
  std::vector<std::string> command;
  std::optional<intercept::RecordSettings> record;
  std::optional<intercept::GroupTable> groups;
  bool is_piped = false;  // Its input and output travel in the next request, and are not inherited.
  bool output_to_stderr = false;
  MALIBENCH_MESSAGE_FIELDS(StartProgramRequest, command, record, groups, is_piped,
                           output_to_stderr);
};

// It is answered within a moment, and is asked until the program has ended.
struct FollowProgramRequest {
  struct Reply {
    std::string payload;  // So many bytes of its stdout, and then its stderr.
    uint64_t output_bytes = 0;
    bool wants_input = false;
    std::optional<int> wait_status;
    double seconds = 0;  // From its start to its end.
    MALIBENCH_MESSAGE_FIELDS(Reply, output_bytes, wants_input, wait_status, seconds);
  };
  static constexpr const char* kName = "follow-program";
  std::string payload;  // For its stdin.
  bool ends_input = false;
  std::vector<int> signals;
  MALIBENCH_MESSAGE_FIELDS(FollowProgramRequest, ends_input, signals);
};

// A piece of a file that the library wrote. It is empty at the file's end.
struct RecordRequest {
  using Reply = PieceRequest::Reply;
  static constexpr const char* kName = "record";
  static constexpr uint64_t kMostBytes = 4 * kMiB;
  std::string name;
  uint64_t offset = 0;
  uint64_t bytes = 0;
  MALIBENCH_MESSAGE_FIELDS(RecordRequest, name, offset, bytes);
};

using Request = std::variant<DiscoverRequest, OpenRequest, SurveyRequest, ValidateRequest,
                             MeasureRequest, BuildCostRequest, BuildAheadRequest, MakeArraysRequest,
                             StoreRequest, KernelCheckRequest, PieceRequest, DifferenceRequest,
                             ArraysBeforeRequest, ArraysPieceRequest, PrepareSampleRequest,
                             RunSampleRequest, ProbeRequest, BuildRequest, SignatureRequest,
                             StartProgramRequest, FollowProgramRequest, RecordRequest>;

// Keeps apart the replies of two requests that share a reply type.
template <typename Asked>
struct ReplyTo {
  typename Asked::Reply value;
};

template <typename... Asked>
std::variant<ReplyTo<Asked>...> RepliesTo(const std::variant<Asked...>&);
using AnyReply = decltype(RepliesTo(std::declval<Request>()));

struct TimedRequest {
  Request request;
  double timeout_seconds = 0;
};

Frame EncodeRequest(const TimedRequest& timed);
// Throws std::runtime_error for a request that is unknown or malformed.
TimedRequest DecodeRequest(const Frame& frame);

// What `answer` returns or throws. Only Interrupted passes through.
Frame EncodeReply(const std::function<AnyReply()>& answer);
// Throws what the far end threw. A board is not trusted, so anything but a well-formed reply to
// this very request throws ConnectionLost, which names `sender`.
AnyReply DecodeReply(const Request& request, const Frame& frame, const std::string& sender);

}  // namespace malibench
