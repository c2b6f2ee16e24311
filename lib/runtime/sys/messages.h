// What the library says on stderr.
//
// The collector has no stderr, so messages are queued and a host thread prints them: at the start,
// at a snapshot and at the end. They are dropped if descriptor 2 is no longer the file that it was
// at load, because it may then be the host's data.
#pragma once

#include <string_view>

#include "runtime/sys/annotations.h"

namespace sampler::runtime {

void RememberStderr();
void CheckIfStderrIsTerminal();
SAMPLER_SIGNAL_SAFE bool StderrWasTerminal();

// Queues "sampler: TEXT", with control characters replaced.
SAMPLER_SIGNAL_SAFE void QueueMessage(std::string_view text);

// Queues the text as a line with no prefix.
SAMPLER_SIGNAL_SAFE void QueueLine(std::string_view text);

// For host threads only.
SAMPLER_SIGNAL_SAFE void PrintQueuedMessages();

}  // namespace sampler::runtime
