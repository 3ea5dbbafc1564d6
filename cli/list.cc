#include "base/lists.h"
#include "base/terminal.h"
#include "base/text.h"
#include "bench/run/listing.h"
#include "cli/commands.h"
#include "report/text/document.h"

namespace malibench {
namespace {

std::string CasesText(const Json& cases) {
  std::string text;
  for (const Json& entry : cases) text += entry["name"].get<std::string>() + "\n";
  return text;
}

std::string QuestionsText(const Json& questions) {
  Document document;
  for (const Json& entry : questions) {
    document.push_back({entry["question"].get<std::string>(),
                        {Join(entry["cases"].get<std::vector<std::string>>(), " ")}});
  }
  return AsText(document);
}

}  // namespace

ExitCode PrintList(const ListOptions& options) {
  const Selection selection = WithOptions(Selection(), options.selection);
  const Json list = options.questions ? ListQuestions(selection) : ListCases(selection);
  if (options.json) {
    std::vector<std::string> lines =
        Mapped(list, [&](const Json& entry) { return JsonText(entry); });
    PrintExactly("[\n" + Join(lines, ",\n") + "\n]\n");
  } else if (options.questions) {
    Print(QuestionsText(list));
    Note(list.empty() ? "No question needs these cases."
                      : "To answer one, give some of its words: malibench run --ask 'in place'");
  } else {
    PrintExactly(CasesText(list));
  }
  return ExitCode::kOk;
}

Command AddList(CLI::App& app) {
  const auto options = std::make_shared<ListOptions>();
  CLI::App& flags =
      AddSubcommand(app, "list", "List the cases or the questions; needs no device", "--questions");
  flags.add_flag("--questions", options->questions, "What it can answer, and with which cases");
  AddSelectionFlags(flags, options->selection);
  AddJsonFlag(flags, options->json);
  return {&flags, [=] { return PrintList(*options); }, [=] { return *options; }};
}

}  // namespace malibench
