#include "bench/protocol/messages.h"

#include "base/bytes.h"
#include "base/files.h"
#include "bench/worker/worker.h"
#include "tests/support/support.h"

namespace malibench {

TEST(Messages, ARequestArrivesAsItWasSent) {
  const TimedRequest timed =
      DecodeRequest(EncodeRequest({MeasureRequest{{{{.name = "a/b", .work = 7}}}}, 2.5}));
  const auto& request = std::get<MeasureRequest>(timed.request).set.trials.at(0);
  EXPECT_EQ(request.name, "a/b");
  EXPECT_EQ(request.work, 7U);
  EXPECT_FALSE(request.config.has_value());
  EXPECT_EQ(timed.timeout_seconds, 2.5);
}

TEST(Messages, BytesCrossAPipeAsTheyAreHoweverTheyAreCutUp) {
  std::string bytes =
      "\n\x1e"
      "7\n";
  for (int i = 0; i < 256; ++i) bytes += static_cast<char>(i);
  Pipe pipe;
  LineReader reader(std::move(pipe.read_end));
  const std::string sent = EncodeRequest({DifferenceRequest{3, bytes}}).Encoded();
  EXPECT_LT(sent.size(), bytes.size() + 100);
  std::vector<Frame> frames;
  for (const char byte : sent + sent) {
    WriteAll(pipe.write_end.get(), {&byte, 1});
    LineReader::Await({&reader}, 1);
    if (const auto frame = reader.PopFrame()) frames.push_back(*frame);
  }
  ASSERT_EQ(frames.size(), 2U);
  EXPECT_EQ(std::get<DifferenceRequest>(DecodeRequest(frames[1]).request).payload, bytes);
}

TEST(ProgramCache, GivesWhatAnotherProcessAddedUntilItIsCleared) {
  const ProgramCache cache;
  const std::string binary("a\0b", 3);
  cache.Add(HashOf("first"), "1");
  Child([&] {
    cache.Add(HashOf("second"), binary);
    return 0;
  }).Wait(60);
  EXPECT_EQ(cache.Find(HashOf("second")), binary);
  EXPECT_EQ(cache.Find(HashOf("third")), "");
  cache.Clear();
  cache.Add(HashOf("third"), "3");
  EXPECT_EQ(cache.Find(HashOf("second")), "");
  EXPECT_EQ(cache.Find(HashOf("third")), "3");
}

TEST(Messages, NoTwoRequestsShareAName) {
  const auto check = []<typename... Asked>(const std::variant<Asked...>&) {
    for (const Request& request : {Request(Asked())...}) {
      EXPECT_EQ(DecodeRequest(EncodeRequest({request})).request.index(), request.index());
    }
  };
  check(Request());
}

TEST(Messages, AnUnknownRequestIsAnError) {
  EXPECT_THAT(ErrorOf([] { DecodeRequest({R"({"op": "dance", "fields": {}, "timeout": 1})"}); }),
              HasSubstr("there is no request 'dance'"));
  EXPECT_THAT(ErrorOf([] { DecodeRequest({"[]"}); }), HasSubstr("cannot be read"));
}

TEST(Messages, AnErrorKeepsItsKind) {
  const auto pass_on = [](const auto& error) {
    DecodeReply(SurveyRequest(), EncodeReply([&]() -> AnyReply { throw error; }), "xu4");
  };
  EXPECT_THROW(pass_on(InputError("size")), InputError);
  EXPECT_THROW(pass_on(NoDeviceError("gone")), NoDeviceError);
  EXPECT_THROW(pass_on(WorkerDied("signal")), WorkerDied);
  EXPECT_EQ(ErrorOf([&] { pass_on(NoDeviceError("gone")); }), "gone");
}

TEST(Messages, ADeathKeepsItsTrial) {
  try {
    DecodeReply(MeasureRequest(), EncodeReply([]() -> AnyReply { throw WorkerDied("signal", 3); }),
                "xu4");
    ADD_FAILURE() << "nothing was thrown";
  } catch (const WorkerDied& death) {
    EXPECT_EQ(death.trial_index, 3U);
  }
}

TEST(Worker, RefusesWorkUntilADeviceIsOpen) {
  EXPECT_EQ(ErrorOf([] { Worker(ProgramCache(), {}).Answer(SurveyRequest()); }),
            "no device is open");
}

}  // namespace malibench
