// Where thread records come from, and how they reach the collector.
#pragma once

#include <functional>

#include "runtime/sampling/thread_record.h"
#include "runtime/sys/annotations.h"

namespace sampler::runtime {

// For host threads. Null if there is no memory, or the collector is far behind.
ThreadRecord* TakeRecord();

// Once nothing uses the record or its signal stack any more.
void ReturnRecord(ThreadRecord* record);

AddressRange SignalStackOf(const ThreadRecord& record);

// Tells the collector that the record has news: it is new, has samples, or has ended.
SAMPLER_SIGNAL_SAFE void RequestAttention(ThreadRecord& record);

// The thread's last use of its record.
void HandOverEndedRecord(ThreadRecord& record);

// For the collector: takes all requests, oldest first, and visits their records. `ended` is true
// for a record's last visit.
void ForEachRecordWantingAttention(const std::function<void(ThreadRecord&, bool ended)>& visit);

// Whether a thread had to go unsampled for want of a record.
bool RecordsRanOut();

void LockRecordPoolForFork();
void UnlockRecordPoolAfterFork();

// For a forked child. `kept` is made as good as new; its stack may be in use.
void FreeRecordsExcept(ThreadRecord* kept);

}  // namespace sampler::runtime
