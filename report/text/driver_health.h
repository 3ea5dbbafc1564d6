// What `malibench check` and `malibench compile` say.
#pragma once

#include "model/device/diagnosis.h"
#include "report/text/document.h"

namespace malibench {

Document DescribeDiagnosis(const Diagnosis& diagnosis);
Json DiagnosisAsJson(const Diagnosis& diagnosis);

}  // namespace malibench
