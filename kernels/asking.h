// Finding the questions that a user means by a few words of their own.
#pragma once

#include <string>
#include <vector>

#include "model/case/questions.h"

namespace malibench {

// Those that hold every word, whatever its case, hyphens and ending. Words such as "the" and
// "should" do not count. Failing that, their cases' names are searched too. Throws InputError,
// which suggests some, if there is none.
std::vector<Question> MatchingQuestions(const std::vector<Question>& questions,
                                        const std::string& words);

}  // namespace malibench
