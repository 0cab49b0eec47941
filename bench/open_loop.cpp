// Requests sent on a timetable, whatever the server does. Each is timed from when it was due, so a stall
// counts against every request that it delays.
#include <arpa/inet.h>
#include <fmt/format.h>

#include <poll.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <fstream>
#include <vector>

#include "bench.h"
#include "cerca/error.h"
#include "threads/scheduling.h"

namespace cerca::bench {
namespace {

using Clock = std::chrono::steady_clock;

struct Link {
  Clock::time_point due;
  std::string answer;

  bool has_whole_answer() const {
    constexpr std::string_view kLength = "Content-Length: ";
    const std::size_t head = answer.find("\r\n\r\n");
    if (head == std::string::npos) return false;
    if (!answer.starts_with("HTTP/1.1 200")) throw Error(Error::Kind::invalid, answer);
    std::size_t length = 0;
    std::from_chars(&answer[answer.find(kLength) + kLength.size()], &answer[head], length);
    return answer.size() == head + 4 + length;
  }
};

int connect_to(int port) {
  const int link = socket(AF_INET, SOCK_STREAM, 0);
  const sockaddr_in address{AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
  if (connect(link, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    throw Error(Error::Kind::unavailable, "the server is not listening");
  return link;
}

}  // namespace

// PORT PATHS REQUESTS_A_SECOND SECONDS [KEY]
void time_open_loop(Arguments arguments) {
  std::vector<std::string> requests;
  std::ifstream paths(arguments[1]);
  const std::string credential = arguments.size() > 4 ? "Authorization: Bearer " + arguments[4] + "\r\n" : "";
  for (std::string path; std::getline(paths, path);)
    requests.push_back(fmt::format("GET {} HTTP/1.1\r\nHost: localhost\r\n{}\r\n", path, credential));
  const std::chrono::nanoseconds gap(static_cast<std::int64_t>(1e9 / std::stod(arguments[2])));
  const auto total = static_cast<std::size_t>(std::stod(arguments[2]) * std::stod(arguments[3]));

  std::vector<Link> links(32);
  std::vector<pollfd> sockets;
  std::vector<std::size_t> idle;
  while (sockets.size() < links.size()) {
    idle.push_back(sockets.size());
    sockets.push_back({connect_to(std::stoi(arguments[0])), POLLIN});
  }
  prctl(PR_SET_TIMERSLACK, 1);
  threads::wake_promptly();
  std::vector<double> waits_ms;
  waits_ms.reserve(total);
  std::array<char, 16384> bytes{};
  Clock::time_point due = Clock::now();
  for (std::size_t sent = 0; waits_ms.size() < total;) {
    for (; sent < total && !idle.empty() && due <= Clock::now(); due += gap, idle.pop_back()) {
      const std::string& request = requests[sent++ % requests.size()];
      links[idle.back()].due = due;
      send(sockets[idle.back()].fd, request.data(), request.size(), 0);
    }
    const timespec pause{
        0, sent == total || idle.empty() ? 1'000'000 : std::max(0L, (due - Clock::now()).count())};
    ppoll(sockets.data(), sockets.size(), &pause, nullptr);
    for (std::size_t i = 0; i < links.size(); ++i) {
      if (sockets[i].revents == 0) continue;
      const ssize_t size = recv(sockets[i].fd, bytes.data(), bytes.size(), 0);
      if (size <= 0) throw Error(Error::Kind::unavailable, "the server hung up");
      links[i].answer.append(bytes.data(), static_cast<std::size_t>(size));
      if (!links[i].has_whole_answer()) continue;
      links[i].answer.clear();
      waits_ms.push_back(std::chrono::duration<double, std::milli>(Clock::now() - links[i].due).count());
      idle.push_back(i);
    }
  }
  std::ranges::sort(waits_ms);
  report("p50_ms", waits_ms[total / 2]);
  report("p99_ms", waits_ms[total / 100 * 99]);
  report("p99.9_ms", waits_ms[total / 1000 * 999]);
}

}  // namespace cerca::bench
