// All that the command line, the agent on a board and a worker say to each other. Each message
// crosses a pipe as one line of JSON, whose form only this file and its .cc know.
//
// A new request takes a struct here, an entry in Request, and a handler in worker.cc.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/json.h"
#include "model/diagnosis.h"
#include "model/discovery.h"
#include "model/run.h"
#include "model/sitting.h"
#include "model/survey.h"

namespace malibench {

// The driver took its worker with it. The message says how: a signal, or a time-out.
struct WorkerDied : std::runtime_error {
  explicit WorkerDied(const std::string& how, uint32_t at = 0, std::string building = "")
      : runtime_error(how), seat(at), program(std::move(building)) {}
  uint32_t seat;                      // In a sitting, the entrant that was at work.
  std::string program;                // The key of one that crashed the compiler.
  bool second_inputs_failed = false;  // That is no case's fault, and the message says it all.

  NotMeasured AsFault() const { return {NotMeasured::kFailed, what(), /*driver_error=*/true}; }
};

// The board, or the way to it, is gone.
struct ConnectionLost : NoDeviceError {
  using NoDeviceError::NoDeviceError;
};

ConnectionLost UnreadableReply(const std::string& sender, const std::exception& cause);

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
  MALIBENCH_MESSAGE_FIELDS(DiscoverRequest, quirks, longest_silence);
};

// Ends the last worker and starts another, which answers the requests below.
struct OpenRequest {
  struct Reply {};
  static constexpr const char* kName = "open";
  DeviceAddress address;
  std::string name;
  Settings settings;
  CheckFindings findings;
  MALIBENCH_MESSAGE_FIELDS(OpenRequest, address, name, settings, findings);
};

// Refuses a size or a domain that cannot work.
struct SurveyRequest {
  using Reply = Survey;
  static constexpr const char* kName = "survey";
};

// The time-out holds for each entrant. Measurer::Measure says which of them get an outcome.
struct MeasureRequest {
  using Reply = std::vector<Outcome>;
  static constexpr const char* kName = "measure";
  Sitting sitting;
  MALIBENCH_MESSAGE_FIELDS(MeasureRequest, sitting);
};

struct SoakRequest {
  using Reply = StretchReport;
  static constexpr const char* kName = "soak";
  Stretch stretch;
  MALIBENCH_MESSAGE_FIELDS(SoakRequest, stretch);
};

// Refuses a manifest that does not suit the device, or its own kernels.
struct VetRequest {
  struct Reply {};
  static constexpr const char* kName = "vet";
};

// The time-out holds for each configuration. Tryouts::Hold explains the reply.
struct ContestRequest {
  using Reply = std::vector<Outcome>;
  static constexpr const char* kName = "contest";
  Contest contest;
  std::string binary;  // In hexadecimal. The machine adds it, if it has built the first one ahead.
  MALIBENCH_MESSAGE_FIELDS(ContestRequest, contest, binary);
};

// The machine builds these in other processes. It replies, when they are done, with how many it
// could build at once.
struct BuildAheadRequest {
  using Reply = uint32_t;
  static constexpr const char* kName = "build-ahead";
  std::string name;
  std::vector<Configuration> configs;
  MALIBENCH_MESSAGE_FIELDS(BuildAheadRequest, name, configs);
};

// What each of those processes is asked. The reply is in hexadecimal, and empty if the build
// failed.
struct BinaryRequest {
  using Reply = std::string;
  static constexpr const char* kName = "binary";
  std::string name;
  Configuration config;
  MALIBENCH_MESSAGE_FIELDS(BinaryRequest, name, config);
};

// The machine builds the selection's likely programs in other processes, if that would save time,
// and hands them to each worker from then on. It does so with the next three, which
// LikelyPrograms explains. Binaries are in hexadecimal.
struct PrebuildRequest {
  struct Reply {};
  static constexpr const char* kName = "prebuild";
};

struct BuildCostRequest {
  using Reply = double;
  static constexpr const char* kName = "build-cost";
};

struct BinariesRequest {
  using Reply = std::vector<std::string>;
  static constexpr const char* kName = "binaries";
  uint32_t part = 0;
  uint32_t parts = 1;
  MALIBENCH_MESSAGE_FIELDS(BinariesRequest, part, parts);
};

struct OfferRequest {
  struct Reply {};
  static constexpr const char* kName = "offer";
  std::vector<std::string> binaries;
  MALIBENCH_MESSAGE_FIELDS(OfferRequest, binaries);
};

// Needs no open device. Adds a piece to a file, or with none only asks. The reply is the file's
// path once the machine has it whole, and otherwise empty.
struct StoreRequest {
  using Reply = std::string;
  static constexpr const char* kName = "store";
  std::string hash;
  uint64_t bytes = 0;
  std::optional<uint64_t> offset;
  std::string piece;  // In hexadecimal.
  MALIBENCH_MESSAGE_FIELDS(StoreRequest, hash, bytes, offset, piece);
};

// For `check --manifest`; Examiner explains these three. Pieces are in hexadecimal.
struct ExamineRequest {
  using Reply = ProbeResult;
  static constexpr const char* kName = "examine";
  bool optimised = true;
  MALIBENCH_MESSAGE_FIELDS(ExamineRequest, optimised);
};

struct PieceRequest {
  using Reply = std::string;
  static constexpr const char* kName = "piece";
  uint32_t index = 0;
  MALIBENCH_MESSAGE_FIELDS(PieceRequest, index);
};

struct DifferenceRequest {
  using Reply = std::string;
  static constexpr const char* kName = "difference";
  uint32_t index = 0;
  std::string theirs;
  MALIBENCH_MESSAGE_FIELDS(DifferenceRequest, index, theirs);
};

// Refuses a source that does not build, and a driver that keeps no signatures.
struct SignatureRequest {
  using Reply = Signature;
  static constexpr const char* kName = "signature";
  std::string source;
  std::string options;
  std::string kernel;
  MALIBENCH_MESSAGE_FIELDS(SignatureRequest, source, options, kernel);
};

struct ListProbesRequest {
  using Reply = std::vector<std::string>;
  static constexpr const char* kName = "list-probes";
};

struct ProbeRequest {
  using Reply = ProbeResult;
  static constexpr const char* kName = "probe";
  std::string name;
  MALIBENCH_MESSAGE_FIELDS(ProbeRequest, name);
};

// The builds that the selection needs, none of them tried yet.
struct ListBuildsRequest {
  using Reply = std::vector<BuildResult>;
  static constexpr const char* kName = "list-builds";
};

struct BuildRequest {
  using Reply = BuildResult;
  static constexpr const char* kName = "build";
  uint32_t index = 0;  // Into that list.
  MALIBENCH_MESSAGE_FIELDS(BuildRequest, index);
};

using Request =
    std::variant<DiscoverRequest, OpenRequest, SurveyRequest, MeasureRequest, SoakRequest,
                 VetRequest, ContestRequest, BuildAheadRequest, BinaryRequest, PrebuildRequest,
                 BuildCostRequest, BinariesRequest, OfferRequest, StoreRequest, ExamineRequest,
                 PieceRequest, DifferenceRequest, SignatureRequest, ListProbesRequest, ProbeRequest,
                 ListBuildsRequest, BuildRequest>;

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

std::string EncodeRequest(const TimedRequest& timed);
// Throws std::runtime_error for a request that is unknown or malformed.
TimedRequest DecodeRequest(std::string_view line);

// What `answer` returns or throws. Only Interrupted passes through.
std::string EncodeReply(const std::function<AnyReply()>& answer);
// Throws what the far end threw. A board is not trusted, so anything but a well-formed reply to
// this very request throws ConnectionLost, which names `sender`.
AnyReply DecodeReply(const Request& request, std::string_view line, const std::string& sender);

}  // namespace malibench
