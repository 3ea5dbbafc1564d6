#include "kernels/asking.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <functional>
#include <set>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"

namespace malibench {
namespace {

std::vector<std::string> PlainWords(std::string_view text) {
  std::string spaced = Lower(text);
  std::ranges::replace_if(
      spaced, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; }, ' ');
  return Words(spaced);
}

bool IsFiller(const std::string& word) {
  return Contains(
      " a an and are at be by can do does for from how i if in is it me my of on or s should than "
      "that the this to versus vs what when which with ",
      " " + word + " ");
}

// What is common to a word's forms: "copies" and "copying" give "copi", and "2" gives "two".
std::string Stem(std::string word) {
  constexpr std::array kNumbers = {"zero", "one", "two",   "three", "four",
                                   "five", "six", "seven", "eight"};
  constexpr size_t kShortest = 3;
  if (const auto number = ParseCount(word); number && *number < kNumbers.size())
    return kNumbers.at(static_cast<size_t>(*number));
  for (size_t before = 0; before != word.size();) {
    before = word.size();
    for (const std::string_view ending : {"s", "ing", "ed", "er", "est", "ence", "ent", "e"}) {
      if (word.ends_with(ending) && word.size() >= kShortest + ending.size())
        word.erase(word.size() - ending.size());
    }
    if (word.size() > kShortest && word.back() == word[word.size() - 2]) word.pop_back();
  }
  if (word.ends_with('y')) word.back() = 'i';
  return word;
}

// The questions' own words for one that a user may bring from elsewhere, or nothing.
std::vector<std::string> Paraphrase(const std::string& word) {
  for (const auto& [theirs, ours] : {std::pair("bandwidth", "fast copy memory"),
                                     {"overhead", "long take"},
                                     {"texture", "image"},
                                     {"upload", "transfer"},
                                     {"warp", "lockstep"},
                                     {"wavefront", "lockstep"}}) {
    if (Stem(theirs) == Stem(word)) return Words(ours);
  }
  return {};
}

// Neighbours count joined as well, so that "inplace" and "lockstep" are found.
std::set<std::string> StemsOf(const std::string& text) {
  std::set<std::string> stems;
  std::string previous;
  for (const std::string& word : PlainWords(text)) {
    stems.insert({Stem(word), Stem(previous + word)});
    previous = word;
  }
  return stems;
}

size_t WordsHeld(const std::string& text, const std::vector<std::string>& words) {
  const std::set<std::string> stems = StemsOf(text);
  const auto holds = [&](const std::string& word) { return stems.contains(Stem(word)); };
  return static_cast<size_t>(std::ranges::count_if(words, [&](const std::string& word) {
    const std::vector<std::string> ours = Paraphrase(word);
    return holds(word) || (!ours.empty() && std::ranges::all_of(ours, holds));
  }));
}

std::string WithItsCases(const Question& question) {
  std::string text = question.asks;
  for (const LabelledCases& side : {question.subject, question.against}) {
    for (const LabelledCase& mention : side) text += Format(" {} {}", mention.words, mention.name);
  }
  return text;
}

// A word that may have been misspelt, and the questions that come nearest.
std::string Suggestions(std::vector<Question> questions, const std::vector<std::string>& words) {
  constexpr size_t kShown = 3;
  std::vector<std::string> vocabulary;
  for (const Question& question : questions) {
    for (const std::string& word : PlainWords(question.asks)) {
      if (!IsFiller(word)) vocabulary.push_back(word);
    }
  }
  std::string text;
  for (const std::string& word : words) {
    const auto holds = [&](const Question& question) {
      return WordsHeld(question.asks, {word}) > 0;
    };
    if (text.empty() && std::ranges::none_of(questions, holds)) text = DidYouMean(word, vocabulary);
  }
  std::ranges::stable_sort(questions, std::greater(), [&](const Question& question) {
    return WordsHeld(question.asks, words);
  });
  text += " Try some words of a question such as these:";
  for (size_t i = 0; i < std::min(kShown, questions.size()); ++i)
    text += "\n  " + questions[i].asks;
  return text;
}

}  // namespace

std::vector<Question> MatchingQuestions(const std::vector<Question>& questions,
                                        const std::string& words) {
  constexpr size_t kMaxLength = 300;
  if (words.size() > kMaxLength)
    throw InputError(Format("--ask takes a few words, of at most {} bytes.", kMaxLength));
  std::vector<std::string> wanted = PlainWords(words);
  std::erase_if(wanted, IsFiller);
  for (const bool by_cases : {false, true}) {
    std::vector<Question> matching;
    for (const Question& question : questions) {
      const std::string text = by_cases ? WithItsCases(question) : question.asks;
      if (!wanted.empty() && WordsHeld(text, wanted) == wanted.size()) matching.push_back(question);
    }
    if (!matching.empty()) return matching;
  }
  throw InputError(
      Format("no question matches '{}'.{}\n'malibench list --questions' shows them all.",
             OneLine(Excerpt(words)), Suggestions(questions, wanted)));
}

}  // namespace malibench
