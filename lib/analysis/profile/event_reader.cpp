#include "analysis/profile/event_reader.h"

#include "analysis/profile/size_limits.h"

namespace sampler {

bool EventReader::key(std::string& text) {
  key_ = std::move(text);
  return true;
}

bool EventReader::parse_error(std::size_t /*position*/, const std::string& token,
                              const Json::exception& error) {
  // From "[json.exception...] parse error at line 1, column 2: ...; last read: ...".
  std::string_view message = error.what();
  message.remove_prefix(message.find(' ') + 1);
  constexpr std::size_t kLongestMessage = 160;
  message = message.substr(0, std::min(message.find("; last read"), kLongestMessage));
  findings_.syntax_error = message;
  findings_.blank &= token.empty() || message.find("unexpected end of input") != std::string::npos;
  return false;
}

bool EventReader::Scalar(Json&& value) {
  findings_.blank = false;
  if (levels_.empty()) return false;
  switch (levels_.back()) {
    case Level::kArray:
      Deliver(value);
      break;
    case Level::kInsideItem:
      AddToItem(std::move(value));
      break;
    case Level::kTop:
    case Level::kColumns:
      if (!value.is_null()) EnterKey(value);
      break;
    case Level::kSkipped:
      break;
  }
  return true;
}

bool EventReader::Open(Json&& container) {
  findings_.blank = false;
  if (levels_.empty()) {
    levels_.push_back(Level::kTop);
    findings_.is_object = container.is_object();
    return findings_.is_object;
  }
  findings_.too_deep = levels_.size() == kMaxJsonNesting;
  Level level = levels_.back();
  if (level == Level::kTop || level == Level::kColumns) {
    level = EnterKey(container);
  } else if (level != Level::kSkipped) {
    open_in_item_.push_back(&AddToItem(std::move(container)));
    level = Level::kInsideItem;
  }
  if (columns_ != nullptr && level == Level::kArray && levels_.back() == Level::kColumns)
    TakeStartOfColumn();
  levels_.push_back(level);
  return !findings_.too_deep;
}

void EventReader::TakeStartOfColumn() {
  const std::deque<std::int64_t> numbers = columns_->TakeNumbers(kMaxTableRows);
  sink_->length = numbers.size();
  if (!sink_->take_first(numbers)) findings_.fault.Update(Error(path_, " has a bad value"));
}

bool EventReader::Close() {
  if (levels_.back() == Level::kInsideItem) {
    open_in_item_.pop_back();
    if (open_in_item_.empty()) Deliver(item_);
  }
  levels_.pop_back();
  return true;
}

// Decides what the value of a top-level key, or of a large table's key, is.
EventReader::Level EventReader::EnterKey(const Json& value) {
  if (levels_.back() == Level::kTop) {
    if (key_ == "format") findings_.format = value;
    if (key_ == "version") findings_.version = value;
    path_ = table_ = key_;
  } else {
    path_ = table_ + "." + key_;
  }
  if (sinks_.HasColumns(path_)) {
    if (value.is_object()) return Level::kColumns;
    findings_.fault.Update(decode::Within(path_, decode::Mismatch("an object of columns", value)));
    return Level::kSkipped;
  }
  sink_ = sinks_.Find(path_);
  if (sink_ == nullptr) return Level::kSkipped;
  if (!value.is_array()) {
    findings_.fault.Update(decode::Within(path_, decode::Mismatch("an array", value)));
  }
  if (std::exchange(sink_->seen, true)) findings_.fault.Update(Error(path_, " appears twice"));
  return findings_.fault.ok() ? Level::kArray : Level::kSkipped;
}

EventReader::Json& EventReader::AddToItem(Json&& value) {
  if (open_in_item_.empty()) return item_ = std::move(value);
  Json& parent = *open_in_item_.back();
  if (parent.is_object()) return parent[key_] = std::move(value);
  parent.push_back(std::move(value));
  return parent.back();
}

void EventReader::Deliver(const Json& item) {
  if (!findings_.fault.ok()) return;
  const std::size_t index = sink_->length++;
  if (index == kMaxTableRows) {
    findings_.fault = Error(path_, " is longer than the limit of ", kMaxTableRows, " rows");
  } else if (const absl::Status status = sink_->take(index, item); !status.ok()) {
    findings_.fault = decode::Within(absl::StrCat(path_, "[", index, "]"), status);
  }
}

}  // namespace sampler
