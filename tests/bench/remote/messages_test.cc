#include "bench/remote/messages.h"

#include "bench/remote/worker.h"
#include "tests/support/support.h"

namespace malibench {

TEST(Messages, ARequestArrivesAsItWasSent) {
  const TimedRequest timed =
      DecodeRequest(EncodeRequest({MeasureRequest{{{{.name = "a/b", .work = 7}}}}, 2.5}));
  const auto& request = std::get<MeasureRequest>(timed.request).sitting.entrants.at(0);
  EXPECT_EQ(request.name, "a/b");
  EXPECT_EQ(request.work, 7U);
  EXPECT_FALSE(request.shape.has_value());
  EXPECT_EQ(timed.timeout_seconds, 2.5);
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
  EXPECT_THAT(ErrorOf([] { DecodeRequest(R"({"op": "dance", "fields": {}, "timeout": 1})"); }),
              HasSubstr("there is no request 'dance'"));
  EXPECT_THAT(ErrorOf([] { DecodeRequest("[]"); }), HasSubstr("cannot be read"));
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

TEST(Messages, ADeathKeepsItsSeat) {
  try {
    DecodeReply(MeasureRequest(), EncodeReply([]() -> AnyReply { throw WorkerDied("signal", 3); }),
                "xu4");
    ADD_FAILURE() << "nothing was thrown";
  } catch (const WorkerDied& death) {
    EXPECT_EQ(death.seat, 3U);
  }
}

TEST(Worker, RefusesWorkUntilADeviceIsOpen) {
  EXPECT_EQ(ErrorOf([] { Worker().Answer(SurveyRequest()); }), "no device is open");
}

}  // namespace malibench
