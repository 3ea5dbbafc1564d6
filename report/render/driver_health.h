// What `malibench check` and `malibench compile` say.
#pragma once

#include "model/diagnosis.h"
#include "report/render/document.h"

namespace malibench {

Document DescribeDiagnosis(const Diagnosis& diagnosis);
Json DiagnosisAsJson(const Diagnosis& diagnosis);

}  // namespace malibench
