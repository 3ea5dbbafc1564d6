#include "manifest/draft/draft.h"

#include <algorithm>

#include "base/compiler_text.h"
#include "manifest/draft/kernel_draft.h"
#include "manifest/draft/toml_text.h"
#include "manifest/signature_check.h"
#include "manifest/source/source.h"

namespace malibench::manifest {
namespace {

KernelText ChosenKernel(const std::string& file, const std::vector<KernelText>& kernels,
                        const std::optional<std::string>& entry, bool has_options) {
  std::vector<std::string> names;
  for (const KernelText& kernel : kernels) {
    if (entry ? kernel.name == *entry : kernels.size() == 1) return kernel;
    names.push_back(kernel.name);
  }
  if (entry && (names.empty() || has_options)) return {*entry};  // A macro may declare it.
  if (names.empty())
    throw InputError(
        Format("there is no kernel in {}. If a macro declares it, name it with --entry.", file));
  throw InputError(Format(
      "{} has {}the kernels {}. Choose one with --entry, or repeat that for a pipeline.", file,
      entry ? Format("no kernel '{}', only ", Excerpt(*entry)) : "", Join(names, ", ")));
}

// An argument of the manifest, with what all the launches do to it.
struct SharedArgument {
  ArgumentDraft draft;  // As its first launch takes it.
  bool written = false;
  bool read_afterwards = false;  // By a later launch, and not written again.
};

// Arguments of one name and type are taken to be one. A kernel that would then read nothing that an
// earlier one wrote is taken to go on from the last that was written.
class Sharing {
 public:
  // Returns the names of its arguments.
  std::vector<std::string> Add(const KernelDraft& kernel) {
    const bool reads_earlier = std::ranges::any_of(kernel.arguments, [&](const ArgumentDraft& one) {
      const SharedArgument* twin = TwinOf(one);
      return twin != nullptr && twin->written && one.usage.read;
    });
    std::optional<size_t> handed_on = reads_earlier ? std::nullopt : last_written_;
    bool goes_on = false;
    std::vector<std::string> names;
    for (const ArgumentDraft& one : kernel.arguments) {
      SharedArgument* shared = TwinOf(one);
      if (handed_on && one.is_array && !one.usage.written &&
          all_[*handed_on].draft.parameter.type == one.parameter.type) {
        shared = &all_[*std::exchange(handed_on, std::nullopt)];
        goes_on = true;
      } else if (shared == nullptr || Has(names, shared->draft.name) ||
                 ((goes_on || handed_on) && one.usage.written && shared->written)) {
        shared = &AddNew(one, kernel.name);
      }
      shared->read_afterwards = shared->written && !one.usage.written;
      shared->written = shared->written || one.usage.written;
      if (one.is_array && one.usage.written) last_written_ = shared - all_.data();
      names.push_back(shared->draft.name);
    }
    return names;
  }

  const std::vector<SharedArgument>& all() const { return all_; }

 private:
  SharedArgument* TwinOf(const ArgumentDraft& one) {
    return FindBy(all_, true, [&](const SharedArgument& known) {
      return known.draft.name == one.name && known.draft.parameter.type == one.parameter.type &&
             known.draft.is_array == one.is_array && one.parameter.space != "local";
    });
  }

  SharedArgument& AddNew(ArgumentDraft one, const std::string& kernel) {
    const auto name_of = [](const SharedArgument& known) { return known.draft.name; };
    while (Has(all_, one.name, name_of)) one.name = kernel + "_" + one.name;
    return all_.emplace_back(SharedArgument{one});
  }

  std::vector<SharedArgument> all_;
  std::optional<size_t> last_written_;
};

std::string RoleLines(const SharedArgument& shared) {
  const ArgumentDraft& one = shared.draft;
  if (!one.is_array) return "";
  if (!shared.written) return one.as_input;
  if (shared.read_afterwards && !one.usage.read)
    return Line("scratch = true", "TODO: or output = true, if it is a result too.");
  std::string text = Line("output = true");
  if (one.usage.read) {
    text += Line("fill = \"random\"", "It is read too, so it is updated in place.");
    if (one.is_real) text += Line("range = [-1, 1]", "Or [0, 1], if it takes no negative values.");
  }
  if (one.is_real) {
    text += Line("tolerance = 1e-5", "A share of each value. With none, it must be exact.") +
            Line("scale_tolerance = 3e-5", "A share of a typical one, for sums that cancel.");
  }
  return text + Line("# expect = \"...\"",
                     Format("TODO: {}[i], from i and the inputs. Or expect_file.", one.name));
}

std::string OptionsLine(const KernelDraft& kernel) {
  return Line(kernel.options.empty() ? "# options = \"-cl-mad-enable\""
                                     : "options = " + Quoted(kernel.options),
              kernel.guessed_types ? "TODO: check the types." : "Braces hold an expression.");
}

std::string RangeLines(const KernelDraft& kernel) {
  return Line("global = " + QuotedList(kernel.global),
              "TODO: the work-items. They are never rounded.") +
         Line("local = " + QuotedList(kernel.local), "Left out, the driver chooses.");
}

std::string DefinitionLines(const std::vector<KernelDraft>& kernels,
                            KernelDraft::Definitions KernelDraft::* definitions) {
  std::string text;
  std::vector<std::string> names;
  for (const KernelDraft& kernel : kernels) {
    for (const auto& [name, line] : kernel.*definitions) text += AddOnce(names, name) ? line : "";
  }
  return text;
}

std::string ManifestText(const std::string& file, const std::vector<KernelDraft>& kernels) {
  const bool is_pipeline = kernels.size() > 1;
  const KernelDraft& first = kernels[0];
  // The kernels of one file have the same options, but for the types that only some need.
  const KernelDraft& fullest = *std::ranges::max_element(
      kernels, {}, [](const KernelDraft& one) { return one.options.size(); });
  const std::string stem = Slug(std::filesystem::path(file).stem().string()).substr(0, 64);
  const std::string name = is_pipeline && !stem.empty() ? stem : first.name;
  Sharing sharing;
  std::string launches;
  std::vector<std::string> rules;
  for (const KernelDraft& kernel : kernels) {
    launches += "\n" + Line("[[launch]]") + Line("kernel = " + Quoted(kernel.name)) +
                (kernel.options == fullest.options ? "" : OptionsLine(kernel)) + RangeLines(kernel);
    launches += Line("arguments = " + QuotedList(sharing.Add(kernel)),
                     "TODO: check which ones the launches share.");
    for (const std::string& rule : kernel.rules) AddOnce(rules, rule);
  }
  std::string text =
      Format(
          "# Save this as {0}.toml, mend each TODO, and try: malibench check --manifest {0}.toml\n",
          name) +
      Line("name = " + Quoted(name), "The case is user/" + name + ".") +
      Line("source = " + Quoted(file), "Relative to this file.") +
      (is_pipeline
           ? OptionsLine(fullest) + Line("# repeat = 10", "Runs all the launches so often.")
           : Line("kernel = " + Quoted(first.name)) + OptionsLine(first) + RangeLines(first)) +
      Line("require = " + QuotedList(rules)) +
      Line(Format("# bytes = \"8 * {}\"", Join(first.global, " * ")),
           "Read plus written, for a rate. So is flops.") +
      "\n" + Line("[sizes]", Format("--set {}=512 replaces one.", first.global[0])) +
      DefinitionLines(kernels, &KernelDraft::sizes) + "\n" +
      Line("[parameters]", "Each is passed as -DNAME=value. The first values are the default.") +
      DefinitionLines(kernels, &KernelDraft::parameters);
  for (const SharedArgument& shared : sharing.all()) {
    text += "\n" + Line("[[argument]]", ParameterText(shared.draft.parameter)) +
            Line("name = " + Quoted(shared.draft.name)) + shared.draft.shape + RoleLines(shared);
  }
  return text + (is_pipeline ? launches : "") +
         "\n# With no 'expect' and no [reference], the kernel is checked only against itself, "
         "unoptimised.\n" +
         (is_pipeline ? "# [[reference]]\n" : "# [reference]\n") +
         "# source = \"plain.cl\"\n# kernel = \"plain\"\n# global = " + QuotedList(first.global) +
         "\n" + Line("# arguments = [...]", "By name, if it takes only some.");
}

}  // namespace

std::string Draft(const std::string& file, const std::vector<std::string>& entries,
                  const std::string& options, const AskDriver& ask_driver) {
  FileSet files(file);
  InputFile itself = files.files()[0];
  itself.name = std::filesystem::path(file).filename().string();
  std::string for_driver = options;
  std::vector<std::string> folders = TakeIncludeFolders(for_driver);
  for (std::string& folder : folders) folder = std::filesystem::absolute(folder).string();
  const std::string source = JoinedSource(files, {itself}, folders, for_driver);
  const std::vector<KernelText> in_text = KernelsInText(source);
  std::vector<KernelDraft> drafts;
  bool builds = false;
  for (size_t i = 0; i < std::max<size_t>(1, entries.size()); ++i) {
    KernelText kernel =
        ChosenKernel(file, in_text, entries.empty() ? std::nullopt : std::optional(entries[i]),
                     !options.empty());
    const bool asks = !kernel.signature || !options.empty();
    if (asks) kernel.signature = ask_driver(source, for_driver, kernel.name);
    builds = builds || asks;
    drafts.push_back(DraftKernel(source, kernel, asks, options,
                                 entries.size() > 1 ? std::to_string(i + 1) : ""));
  }
  std::string missing;
  // If it builds, they are in branches that are skipped, or the driver has them.
  for (const std::string& name : builds ? std::vector<std::string>() : MissingIncludes(source))
    missing += Format("# TODO: {} was not found. Run init again with --options=-IFOLDER.\n",
                      OneLine(name));
  return missing + ManifestText(file, drafts);
}

}  // namespace malibench::manifest
