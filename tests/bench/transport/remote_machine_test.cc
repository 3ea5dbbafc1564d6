#include <cstdlib>
#include <deque>

#include "bench/transport/machine.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

// Gives these lines in turn, whatever it is sent, and then falls silent.
class ScriptedTransport : public Transport {
 public:
  ScriptedTransport(std::deque<std::string> lines, std::vector<std::string>& sent)
      : lines_(std::move(lines)), sent_(sent) {}

  void Send(std::string_view bytes) override { sent_.emplace_back(bytes); }

  void SetHeartbeat(bool /*on*/) override {}

  std::optional<Frame> Receive(double /*seconds*/) override {
    if (lines_.empty()) return std::nullopt;
    std::string line = std::move(lines_.front());
    lines_.pop_front();
    return Frame{line};
  }

 private:
  std::deque<std::string> lines_;
  std::vector<std::string>& sent_;
};

class RemoteBoard : public testing::Test {
 protected:
  std::unique_ptr<Machine> Connect(std::deque<std::string> lines) {
    const auto folder = TestFolder();
    WriteTree(folder,
              {{"/malibench-armhf", "32-bit binary"}, {"/malibench-arm64", "64-bit binary"}});
    setenv("MALIBENCH_BOARD_BINARIES", folder.c_str(), 1);
    return RemoteMachine(std::make_unique<ScriptedTransport>(std::move(lines), sent), "xu4");
  }

  std::unique_ptr<Machine> Replying(const std::string& reply) {
    return Connect({"armv7l 32", "stored", "ready", reply});
  }

  std::vector<std::string> sent;
};

}  // namespace

TEST_F(RemoteBoard, GetsTheBinaryOfItsSystemOnlyIfItLacksIt) {
  Connect({"aarch64 32", "stored", "ready"});
  EXPECT_THAT(sent, testing::Each(testing::Not(HasSubstr("-bit binary"))));
  Connect({"aarch64 32", "send", "stored", "ready"});
  EXPECT_THAT(sent, testing::Contains("32-bit binary"));
}

TEST_F(RemoteBoard, AnUnknownWordSizeIsFoundByTrying) {
  Connect({"aarch64 ", "stored", "unstartable /cache/x", "send", "stored", "ready"});
  EXPECT_THAT(sent, testing::Contains("32-bit binary"));
}

TEST_F(RemoteBoard, NoRequestTakesNonsenseOrShowsTheParsersOwnWords) {
  const auto check = [&]<typename... Asked>(const std::variant<Asked...>&) {
    for (const Request& request : {Request(Asked())...}) {
      for (const char* reply :
           {"[]", R"({"result": true})", R"({"result": [[]]})", R"({"died": 1})"}) {
        const std::string error = ErrorOf([&] { Replying(reply)->Call({request, 1}); });
        EXPECT_THAT(error, HasSubstr("xu4 sent a reply that cannot be read")) << request.index();
        EXPECT_THAT(error, testing::Not(HasSubstr("json.exception")));
      }
    }
  };
  check(Request());
}

TEST_F(RemoteBoard, AnAbsurdReplyLosesTheConnection) {
  const auto refused = [&](const Request& request, const std::string& reply) {
    EXPECT_THROW(Replying(reply)->Call({request, 1}), ConnectionLost) << reply;
  };
  refused(DiscoverRequest(), R"({"died": "x"})");
  refused(DiscoverRequest(), R"({"result": {"devices": [{}]}})");
  refused(BuildAheadRequest(), R"({"result": -1})");
  refused(ProbeRequest{"timer"}, R"({"result": {"name": "other", "status": "passed"}})");
  refused(PieceRequest(), R"({"result": "xyz"})");
  refused(StoreRequest(), R"({"result": "nowhere"})");
  const MeasureRequest measure{{{{.name = "a"}}}};
  const Json row = ParseJson(
      R"({"name": "a", "real_time": 5, "time_unit": "ns", "timer": "host", "iterations": 3})");
  const auto reply_with = [&](const char* change) {
    Json changed = row;
    changed.update(ParseJson(change));
    return JsonText({{"result", {{"outcomes", Json::array({Json::array({0, changed})})}}}});
  };
  EXPECT_EQ(Replying(reply_with("{}"))->Ask(measure, 1).outcomes.size(), 1U);
  for (const char* change : {R"({"round_times": [1, 2]})", R"({"bytes": 1000000000000000})",
                             R"({"iterations": 2.5})", R"({"celsius": 1e9})", R"({"timer": "sun"})",
                             R"({"name": "b"})", R"({"launch": {"local_size": [-1]}})"})
    refused(measure, reply_with(change));
}

TEST_F(RemoteBoard, SaysWhyItCannotStart) {
  EXPECT_THAT(ErrorOf([&] { Connect({"armv7l 32", "send", "full /cache"}); }),
              HasSubstr("/cache is full"));
  EXPECT_THROW(Connect({}), ConnectionLost);
}

TEST_F(RemoteBoard, AnswersWithTheTypeThatTheRequestNames) {
  const auto machine =
      Replying(R"({"result": {"name": "timer", "status": "failed", "fault": "timer"}})");
  const ProbeResult probe = machine->Ask(ProbeRequest{"timer"}, 1);
  EXPECT_EQ(probe.fault, ProbeResult::Fault::kTimer);
  EXPECT_EQ(std::get<ProbeRequest>(DecodeRequest({sent.back()}).request).name, "timer");
}

TEST_F(RemoteBoard, AnyMalformedReplyLosesTheConnection) {
  for (const char* reply : {"", "[[[", "7", "{}", R"({"error": 5})", R"({"error": "no exit code"})",
                            R"({"died": []})", R"({"result": null})", R"({"result": {"name": 7}})",
                            R"({"result": {"status": "splendid"}})"}) {
    EXPECT_THROW(Replying(reply)->Ask(ProbeRequest{"timer"}, 1), ConnectionLost) << reply;
  }
  EXPECT_THROW(Replying(R"({"result": {}})")->Ask(SurveyRequest(), 1), ConnectionLost);
  const MeasureRequest measure{{{{.name = "a"}}}};
  EXPECT_THROW(Replying(R"({"result": {}})")->Ask(measure, 1), ConnectionLost);
}

}  // namespace malibench
