#include "manifest/recorded.h"

#include "base/bytes.h"
#include "base/lists.h"
#include "base/text.h"

namespace malibench::manifest {
namespace {

bool IsAsCaptured(const Entry& table, const Pipeline& pipeline, LaunchContext& context) {
  const Entry& manifest = context.manifest;
  const Entry* fingerprint = table.Find("fingerprint");
  if (fingerprint == nullptr || manifest.Find("launch") == nullptr ||
      pipeline.launches.size() != 1 || pipeline.repeats || manifest.Find("options") != nullptr)
    return false;
  // A parameter that reaches the compiler makes another program.
  const Entry* on_host = manifest.Find("host_parameters");
  for (const Axis& axis : context.names.axes()) {
    if (on_host == nullptr || !Has(on_host->Items(), axis.name, &Entry::text)) return false;
  }
  const Entry launch = manifest.Find("launch")->Items()[0];
  std::vector<std::string> hashes;
  for (const Entry* list : {launch.Find("source"), table.Find("headers")}) {
    for (const Entry& name : list != nullptr ? list->Items() : std::vector<Entry>())
      hashes.push_back(context.files.Find(name.Text()).value_or(InputFile()).hash);
  }
  const Entry* options = launch.Find("options");
  return fingerprint->Text() == Fingerprint(options != nullptr ? options->Text() : "", hashes);
}

}  // namespace

std::string Fingerprint(const std::string& options, const std::vector<std::string>& hashes) {
  return HashOf(options + "\n" + Join(hashes, "\n"));
}

std::optional<Verification::Recorded> ReadRecorded(const Pipeline& pipeline,
                                                   LaunchContext& context) {
  const Entry* table = context.manifest.Find("recorded");
  if (table == nullptr) return std::nullopt;
  table->Allow({"launch", "launches", "seconds", "device", "headers", "program", "fingerprint"},
               "[recorded]");
  Verification::Recorded recorded{
      context.names.OfSizes(table->Need("launch", "Give its place among the program's launches."))
          .CountAt({})};
  if (table->Find("program") != nullptr && IsAsCaptured(*table, pipeline, context) &&
      !pipeline.launches[0].kernel.range(context.standard).local)
    recorded.program = table->Find("program")->Text();
  return recorded;
}

}  // namespace malibench::manifest
