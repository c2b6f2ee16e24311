// The collector's end of `sampler ctl`. Nothing here ever waits for a client.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "format/control_protocol.h"
#include "runtime/sys/clock.h"
#include "runtime/sys/descriptor.h"

namespace sampler::runtime {

// Of the other end.
bool IsSameUserOrRoot(const Descriptor& socket);

class ControlSocket {
 public:
  // Returns the JSON to answer with.
  using Responder = std::function<std::string(format::ControlVerb, std::string_view name)>;

  explicit ControlSocket(std::string_view run) : run_tag_(format::RunTag(run)) {}

  // Starts listening if it isn't yet, admits new clients, and answers the complete requests.
  void Serve(const Responder& respond);

  void Close();

  static std::string ErrorAnswer(std::string_view text);

  // Whether a client's request is still on its way.
  bool has_clients() const { return !clients_.empty(); }

 private:
  struct Client {
    Descriptor socket;
    Nanoseconds connected_at = 0;
    std::string request;
  };

  void Listen();

  // Returns whether the client is done with.
  static bool ServeClient(Client& client, const Responder& respond);

  std::string_view run_tag_;
  Descriptor listener_;
  std::vector<Client> clients_;
};

}  // namespace sampler::runtime
