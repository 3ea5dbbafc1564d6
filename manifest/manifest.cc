#include "manifest/manifest.h"

#include <algorithm>
#include <list>

#include "base/error.h"
#include "base/files.h"
#include "base/format.h"
#include "base/lists.h"
#include "base/terminal.h"
#include "base/text.h"
#include "manifest/user_case.h"

namespace malibench::manifest {
namespace {

constexpr size_t kMaxCases = 500;

Entry ParseManifest(const FileSet& files) {
  Entry manifest = ParseToml(TextOf(files.files()[0]), files.files()[0].name);
  if (manifest.children.empty())
    manifest.Refuse("it is empty. 'malibench init KERNEL.cl' prints a manifest to start from.");
  manifest.Allow(
      {"name",   "source",    "kernel",      "options",          "global",     "local",
       "offset", "arguments", "repeat",      "reference_repeat", "swap",       "require",
       "bytes",  "flops",     "sizes",       "problem",          "parameters", "argument",
       "launch", "reference", "allow_races", "host_parameters",  "recorded"},
      "the top of a manifest");
  return manifest;
}

const std::string& ManifestName(const Entry& manifest) {
  if (const Entry* name = manifest.Find("name")) return NameText(*name);
  const Entry* kernel = manifest.Find("kernel");
  if (kernel != nullptr ? Contains(kernel->Text(), "{") : manifest.Find("launch") != nullptr)
    manifest.Need("name", "It has several kernels, so name the whole, as in name = \"blur\".");
  return NameText(manifest.Need("kernel", "Name the function, such as kernel = \"blur\"."));
}

void AddQuestions(const Case& bench_case, Family& family) {
  const std::string& name = bench_case.name();
  const LabelledCases itself = {{name, bench_case.id}};
  family.questions.push_back(
      {.asks = Format("How fast is {}?", name),
       .subject = itself,
       .kind = Question::kFigure,
       .says =
           "{subject} takes {subject.time}[, and moves {subject.rate}][, at {subject.flops}]."});
  family.questions.push_back({.asks = Format("What does tuning gain for {}?", name),
                              .subject = itself,
                              .kind = Question::kTuningGain});
  for (const VariantRecord& record : bench_case.variants) {
    const std::string variant = record.variant.Text();
    family.questions.push_back(
        {.asks = record.is_narrower_type
                     ? Format("Is {} good enough for {}, and what does it gain?", variant, name)
                     : Format("Is {} faster than {} for {}?", variant, record.against.Text(), name),
         .subject = {{variant, bench_case.id}},
         .kind = Question::kVariant});
  }
  if (bench_case.arithmetic.empty()) return;
  if (!Has(family.traits, bench_case.arithmetic, &Trait::of))
    family.traits.push_back({Trait::kOwnKernel, bench_case.arithmetic});
  FindBy(family.traits, bench_case.arithmetic, &Trait::of)->points.emplace_back(bench_case.id, 0);
}

Family ReadFamily(const Entry& manifest, FileSet& files, const Sets& sets) {
  const std::vector<Problem> problems = ProblemsOf(manifest, sets);
  SourceCache sources(files);
  Family family;
  for (const Problem& problem : problems) {
    const Names names(manifest, problem, sets);
    const CaseId id(kUserFamily, ManifestName(manifest), names.coordinates());
    // A network may have one layer twice.
    if (Has(family.cases, id.name(), &Case::name)) continue;
    try {
      AddQuestions(family.cases.emplace_back(ReadCase(id, manifest, names, files, sources)),
                   family);
    } catch (const InputError& error) {
      if (problems.size() == 1) throw;
      throw InputError(Format("{} The case is {}.", error.what(), id.name()));
    }
  }
  return family;
}

// Every worker is a fork of the process that read the manifest, so an edit during a run changes
// nothing.
std::list<std::pair<UserKernel, Family>>& AlreadyRead() {
  static std::list<std::pair<UserKernel, Family>> read;
  return read;
}

std::vector<std::string> ManifestsIn(const std::string& folder) {
  std::vector<std::string> files;
  for (const std::filesystem::path& entry : Entries(folder)) {
    if (Lower(entry.extension().string()) != ".toml") continue;
    if (Contains(AsciiOf(ReadFile(entry, kMaxTextBytes)), "argument")) {
      files.push_back(entry.string());
    } else {
      Note(Format("Leaving out {}, which has no [[argument]] and so is no manifest.",
                  entry.string()));
    }
  }
  if (files.empty())
    throw InputError(Format(
        "there is no manifest in {}. Each is a .toml file, as 'malibench init' prints.", folder));
  return files;
}

// Each once, however many paths lead to it.
std::vector<std::string> ManifestFiles(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  std::set<std::filesystem::path> seen;
  for (const std::string& path : paths) {
    if (path.ends_with(".cl"))
      throw InputError(
          Format("{0} is a kernel, not a manifest. 'malibench init {0}' prints one for it.", path));
    std::error_code error;
    for (const std::string& file :
         std::filesystem::is_directory(path, error) ? ManifestsIn(path) : std::vector{path}) {
      if (seen.insert(std::filesystem::weakly_canonical(file, error)).second || error)
        files.push_back(file);
    }
  }
  return files;
}

struct Opened {
  FileSet files;
  Entry manifest;
  Sets sets;
};

// All that can be refused without reading a source or a data file.
std::vector<Opened> OpenAll(const std::vector<std::string>& paths, const Sets& sets) {
  std::vector<Opened> all;
  std::vector<std::string> settable;
  std::map<std::string, std::string> named;
  size_t cases = 0;
  for (const std::string& file : ManifestFiles(paths)) {
    const FileSet files(file);
    Opened& opened = all.emplace_back(Opened{files, ParseManifest(files)});
    for (const std::string& name : SettableNames(opened.manifest)) {
      AddOnce(settable, name);
      if (sets.contains(name)) opened.sets[name] = sets.at(name);
    }
    if (const auto [twin, fresh] = named.emplace(ManifestName(opened.manifest), file); !fresh)
      throw InputError(Format("{} and {} are both named '{}'. Give one another 'name'.",
                              twin->second, file, twin->first));
    cases += ProblemsOf(opened.manifest, opened.sets).size();
    if (cases > kMaxCases)
      throw InputError(
          Format("these manifests have more than the limit of {} problems. Run fewer at once.",
                 kMaxCases));
  }
  for (const auto& [name, text] : sets) {
    if (Has(settable, name)) continue;
    throw InputError(Format("--set {0}: {1} size or parameter '{0}'.{2} {3} {4}.", Excerpt(name),
                            all.size() == 1 ? "the manifest has no" : "no manifest has a",
                            DidYouMean(name, settable), all.size() == 1 ? "It has" : "They have",
                            settable.empty() ? "none" : Join(settable, ", ")));
  }
  return all;
}

}  // namespace

std::vector<UserKernel> Gather(const std::vector<std::string>& paths, const Sets& sets) {
  std::vector<UserKernel> kernels;
  for (Opened& opened : OpenAll(paths, sets)) {
    const Family family = ReadFamily(opened.manifest, opened.files, opened.sets);
    for (const std::string& warning : family.cases[0].warnings)
      Warn(Format("{}: {}.", opened.files.files()[0].name, warning));
    kernels.push_back({opened.files.files(), opened.sets, ManifestName(opened.manifest)});
    AlreadyRead().emplace_front(kernels.back(), family);
  }
  return kernels;
}

std::vector<std::string> NamesOf(const std::vector<std::string>& paths) {
  return Mapped(ManifestFiles(paths), [](const std::string& file) {
    return std::string(ManifestName(ParseManifest(FileSet(file))));
  });
}

const Family& Declare(const UserKernel& kernel) {
  if (kernel.files.empty()) throw InputError("the run names no manifest.");
  for (const auto& [known, family] : AlreadyRead()) {
    if (known == kernel) return family;
  }
  FileSet files(kernel.files);
  return AlreadyRead()
      .emplace_back(kernel, ReadFamily(ParseManifest(files), files, kernel.sets))
      .second;
}

}  // namespace malibench::manifest
