#include "report/export/junit.h"

#include <algorithm>

#include "base/format.h"
#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "model/case/case_id.h"
#include "report/text/expectations.h"
#include "report/text/tuning.h"

namespace malibench {
namespace {

struct JunitTest {
  enum Result : uint8_t { kPassed, kFailure, kError, kSkipped };

  std::string name;
  std::string family;
  Result result = kPassed;
  std::string type;     // Of a failure or an error.
  std::string message;  // A test that passed has it as its output.
  double nanoseconds = 0;
};

// XML has no way to hold invalid UTF-8, most control characters, or the last two of these.
std::string XmlText(const std::string& text) {
  std::string safe = Printable(ParseJson(JsonText(text)).get<std::string>());
  for (const auto& [from, to] : {std::pair("&", "&amp;"),
                                 {"<", "&lt;"},
                                 {">", "&gt;"},
                                 {"\"", "&quot;"},
                                 {"\xef\xbf\xbe", "?"},
                                 {"\xef\xbf\xbf", "?"}})
    safe = Replaced(safe, from, to);
  return safe;
}

std::string TestXml(const JunitTest& test, const std::string& device) {
  // Servers take a dot for the end of a package's name.
  const std::string owner = Replaced(device, ".", "_") + "." + test.family;
  const std::string summary = XmlText(OneLine(Excerpt(test.message, 300)));
  std::string inside;
  if (test.result == JunitTest::kSkipped) {
    inside = Format(R"(<skipped message="{}"/>)", summary);
  } else if (test.result != JunitTest::kPassed) {
    inside = Format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)",
                    test.result == JunitTest::kError ? "error" : "failure", test.type, summary,
                    XmlText(test.message));
  } else if (!test.message.empty()) {
    inside = Format("<system-out>{}</system-out>", XmlText(test.message));
  }
  return Format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.9f}\">{}</testcase>\n",
                XmlText(OneLine(owner)), XmlText(OneLine(test.name)), test.nanoseconds / 1e9,
                inside);
}

std::string SuiteXml(const Run& run, const std::vector<JunitTest>& tests) {
  constexpr size_t kDateWithoutZone = 19;
  const auto count = [&](JunitTest::Result result) {
    return std::ranges::count(tests, result, &JunitTest::result);
  };
  double nanoseconds = 0;
  for (const JunitTest& test : tests) nanoseconds += test.nanoseconds;
  std::string xml = Format(
      "  <testsuite name=\"{}\" timestamp=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" "
      "skipped=\"{}\" time=\"{:.3f}\">\n    <properties>\n",
      XmlText(OneLine(run.Title())), XmlText(run.Date().substr(0, kDateWithoutZone)), tests.size(),
      count(JunitTest::kFailure), count(JunitTest::kError), count(JunitTest::kSkipped),
      nanoseconds / 1e9);
  const auto property = [&](const std::string& name, const std::string& value) {
    xml += Format("      <property name=\"{}\" value=\"{}\"/>\n", XmlText(name),
                  XmlText(OneLine(value)));
  };
  property("device", run.device.Title());
  property("driver", run.driver.Title());
  if (const Json commit = run.context.value("commit", Json()); commit.is_string())
    property("commit", commit.get<std::string>());
  for (const auto& [name, value] : run.settings.environment) property("env " + name, value);
  xml += "    </properties>\n";
  for (const JunitTest& test : tests) xml += TestXml(test, run.Title());
  return xml + "  </testsuite>\n";
}

JunitTest TestOfOutcome(const Outcome& outcome, const KnownFailures& known) {
  JunitTest test{outcome.name(), outcome.id.family()};
  if (const Measurement* measured = outcome.measured()) {
    std::vector<std::string> remarks = measured->warnings;
    if (measured->throttled) remarks.emplace_back("throttled");
    if (known.Lists(outcome.id)) remarks.emplace_back(kPassesAgain);
    test.message = Join(remarks, "\n");
    test.nanoseconds = measured->Time();
    return test;
  }
  const NotMeasured& fault = *outcome.not_measured();
  const bool excused = known.Excuses(outcome);
  test.type = NameOf(fault.status);
  test.message = Format("{}{}: {}", excused ? "known failure: " : "", test.type, fault.reason);
  test.result = excused || !outcome.IsFault()               ? JunitTest::kSkipped
                : fault.status == NotMeasured::kWrongResult ? JunitTest::kFailure
                                                            : JunitTest::kError;
  return test;
}

// A winner that passes must not hide the configurations that were wrong beside it.
void AddTuning(const Run& run, const Outcome& outcome, const KnownFailures& known,
               std::vector<JunitTest>& tests) {
  if (!run.settings.tune || run.IsLimit(outcome.name())) return;
  std::string& message = tests.back().message;
  if (const std::string text = AsText(DescribeTuning(run, outcome)); !text.empty())
    message += (message.empty() ? "" : "\n") + text;
  // One wrong shape leaves its case without a time.
  if (!outcome.search || outcome.measured() == nullptr || outcome.search->IsOfShapes()) return;
  JunitTest test{outcome.name() + " (every configuration)", outcome.id.family()};
  if (const Section wrong = WrongConfigurations(outcome); !wrong.lines.empty()) {
    const bool excused = known.Lists(outcome.id);
    test.result = excused ? JunitTest::kSkipped : JunitTest::kFailure;
    test.type = NameOf(NotMeasured::kWrongResult);
    test.message = (excused ? "known failure: " : "") + AsText({wrong});
  }
  tests.push_back(test);
}

JunitTest TestOfVerdict(const CaseVerdict& row) {
  JunitTest test{.name = row.name,
                 .family = ParseCaseName(row.name).family(),
                 .type = NameOf(row.verdict),
                 .nanoseconds = row.new_time.value_or(0)};
  // Only what is shown to be no slower passes, as with the gate.
  test.result = row.IsRegression() ? JunitTest::kFailure
                : row.no_slower    ? JunitTest::kPassed
                                   : JunitTest::kSkipped;
  test.message = test.type + (row.suspect ? ", suspect" : "");
  if (row.estimate) {
    test.message +=
        Format(": {} to {}, a ratio of {:.3f} ({:.3f} to {:.3f})",
               FormatTime(row.old_time.value_or(0)), FormatTime(row.new_time.value_or(0)),
               row.estimate->ratio, row.estimate->low, row.estimate->high);
  }
  if (!row.reason.empty()) test.message += ": " + row.reason;
  if (row.passes_again) test.message += Format("; it {}", kPassesAgain);
  return test;
}

}  // namespace

std::string JunitSuite(const Run& run) {
  const KnownFailures known = run.Expected();
  std::vector<JunitTest> tests;
  for (const Outcome& outcome : run.outcomes) {
    tests.push_back(TestOfOutcome(outcome, known));
    AddTuning(run, outcome, known, tests);
  }
  tests.push_back({"complete", "run"});
  if (!run.complete) {
    tests.back() = {"complete", "run", JunitTest::kError, "incomplete",
                    "The run is incomplete" + run.StoppedText()};
  }
  return SuiteXml(run, tests);
}

std::string JunitSuite(const Comparison& comparison, const Run& after, bool gated) {
  std::vector<JunitTest> tests;
  for (const CaseVerdict& row : comparison.verdicts) {
    tests.push_back(TestOfVerdict(row));
    const Outcome* outcome = after.Find(row.name);
    const Section wrong = outcome != nullptr ? WrongConfigurations(*outcome) : Section();
    if (!wrong.lines.empty()) tests.back().message += "; " + wrong.heading;
  }
  const Gate& gate = comparison.gate;
  JunitTest whole{"gate", "run", JunitTest::kPassed, NameOf(gate.result), gate.reason};
  if (gate.result == Gate::kRegression) {
    whole.result = JunitTest::kFailure;
    whole.message = Format("Cases that are slower or broken: {}.",
                           std::ranges::count_if(comparison.verdicts, &CaseVerdict::IsRegression));
  } else if (gate.result == Gate::kUndecided) {
    whole.result = gated ? JunitTest::kError : JunitTest::kSkipped;
  }
  tests.push_back(whole);
  return SuiteXml(after, tests);
}

std::string JunitDocument(const std::string& suites) {
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"malibench\">\n" + suites +
         "</testsuites>\n";
}

}  // namespace malibench
