#include "manifest/signature_check.h"

#include <algorithm>
#include <array>

#include "base/format.h"
#include "base/text.h"
#include "manifest/image_argument.h"
#include "manifest/source/kernel_text.h"
#include "manifest/source/source.h"

namespace malibench::manifest {
namespace {

Declared::Kind KindOf(const KernelParameter& parameter) {
  if (parameter.type.starts_with("image")) return Declared::kImage;
  if (parameter.type == "sampler_t") return Declared::kSampler;
  if (parameter.space == "local") return Declared::kLocal;
  return parameter.space == "private" ? Declared::kScalar : Declared::kBuffer;
}

const char* CureFor(Declared::Kind kind) {
  constexpr std::array kCures = {"It is a buffer: give it a 'count', and no 'value' or 'local'.",
                                 "It is an image.",
                                 "It is local memory: write local = true, with a 'count'.",
                                 "It is passed by value: give it a 'value', and no 'count'.",
                                 "It is a sampler: write type = \"sampler\"."};
  return kCures.at(kind);
}

// The cure for a mismatch, or nothing.
std::string Mismatch(const Declared& declared, const KernelParameter& parameter, bool in_pipeline,
                     const std::string& source, const std::string& options) {
  const Declared::Kind kind = KindOf(parameter);
  if (kind == Declared::kImage) {
    const uint32_t sides = ImageSides(parameter.type);
    if (sides == 0) return "Only image2d_t, image3d_t and image1d_buffer_t are supported.";
    if (declared.kind != kind || ImageSides(declared.entry.Find("type")->text) != sides)
      return Format(
          "It is an image: write type = \"{}\", with a format{}.",
          parameter.type.substr(0, parameter.type.size() - 2),
          std::array{" and a width", ", a width and a height", ", a width, a height and a depth"}
              .at(sides - 1));
  }
  if (kind != declared.kind) return CureFor(kind);
  if (declared.entry.IsSet("null") || declared.entry.Find("hex") != nullptr) return "";
  if (declared.output && parameter.read_only && !in_pipeline)
    return "The kernel cannot write it: take out output = true.";
  if (!declared.writable && parameter.write_only)
    return in_pipeline ? "The kernel writes it: add output = true, or scratch = true."
                       : "The kernel writes it: add output = true.";
  const auto type = TypeInSource(parameter.type.substr(0, parameter.type.find('*')), source);
  if (!type || kind == Declared::kImage || kind == Declared::kSampler) return "";
  if (declared.entry.Find("fields") != nullptr)
    return Format("It is no struct: write type = \"{}\", with a 'value'.", type->Name());
  // A kernel may see a buffer as vectors, or as bytes with strides.
  const bool as_bytes = kind != Declared::kScalar && type->bytes() == 1;
  const bool same_lanes = kind != Declared::kScalar || type->lanes == declared.type.lanes;
  if (as_bytes || declared.entry.IsSet("cast")) return "";
  std::string cure = Format("Write type = \"{}\", not \"{}\".", type->Name(), declared.type.Name());
  if (type->element != declared.type.element && kind != Declared::kScalar) {
    if (CastsTo(source, options, parameter.name, NameOf(declared.type.element))) return "";
    return Format("{} Or, if it does hold {}s and the kernel casts it, add cast = true.", cure,
                  NameOf(declared.type.element));
  }
  // Its fourth lanes would be padded in a file's data, and never compared in an output.
  const bool pads_in_vain = declared.type.lanes == 3 && type->lanes != 3 &&
                            (declared.output || declared.entry.Find("file") != nullptr);
  return type->element == declared.type.element && same_lanes && !pads_in_vain ? "" : cure;
}

}  // namespace

std::optional<DataType> TypeInSource(const std::string& name, const std::string& source) {
  if (const auto type = DataTypeNamed(name)) return type;
  std::vector<std::string> meanings;
  for (const std::string& statement : Split(WithoutComments(source), ';')) {
    const std::vector<std::string> words = Words(statement);
    const auto start = std::ranges::find(words, "typedef");
    if (words.end() - start > 2 && words.back() == Trim(name))
      meanings.push_back(Join({start + 1, words.end() - 1}, " "));
  }
  return meanings.size() == 1 ? DataTypeNamed(meanings[0]) : std::nullopt;
}

std::string ParameterText(const KernelParameter& parameter) {
  if (KindOf(parameter) == Declared::kImage)
    return Format("{}{} {}",
                  parameter.write_only  ? "write_only "
                  : parameter.read_only ? "read_only "
                                        : "",
                  parameter.type, parameter.name);
  return Format("{}{}{} {}", parameter.space == "private" ? "" : parameter.space + " ",
                parameter.read_only && parameter.space == "global" ? "const " : "", parameter.type,
                parameter.name);
}

void ValidateSignature(const std::vector<Declared>& declared, const Entry& kernel, bool in_pipeline,
                       const std::string& source, const std::string& options,
                       const Signature& signature) {
  if (signature.size() != declared.size()) {
    std::vector<std::string> texts;
    for (const KernelParameter& parameter : signature) {
      if (!parameter.type.empty()) texts.push_back(ParameterText(parameter));
    }
    if (in_pipeline)
      kernel.Refuse(
          Format("{} takes {} arguments{}, and this launch has {}. Name one for each in "
                 "its 'arguments', in order.",
                 kernel.text, signature.size(), texts.empty() ? "" : " (" + Join(texts, ", ") + ")",
                 declared.size()));
    kernel.Refuse(
        Format("{} takes {} arguments{}, and the manifest has {}. Give one [[argument]] for each, "
               "in order. A [reference] can pick its own, as in arguments = [\"in\", \"out\"].",
               kernel.text, signature.size(), texts.empty() ? "" : " (" + Join(texts, ", ") + ")",
               declared.size()));
  }
  for (size_t i = 0; i < signature.size(); ++i) {
    const std::string cure = signature[i].type.empty() ? ""
                                                       : Mismatch(declared[i], signature[i],
                                                                  in_pipeline, source, options);
    if (!cure.empty())
      declared[i].entry.Refuse(Format("argument {} of {} is '{}'. {}", i + 1, kernel.text,
                                      ParameterText(signature[i]), cure));
  }
}

}  // namespace malibench::manifest
